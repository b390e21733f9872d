use crate::sandbox::Sandbox;

#[test]
fn a_usage_error_is_1_and_help_is_0() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&["verify", "--no-such-flag"]).status, 1);
    assert_eq!(sandbox.run(&["--help"]).status, 0);
}
