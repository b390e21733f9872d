//! The accuracy harness: `cargo test --test accuracy -- --nocapture` prints its table.

#![expect(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking, in its helpers too")]

mod fixture;
#[path = "../cli/sandbox.rs"]
#[expect(dead_code, reason = "the harness needs only part of it")]
mod sandbox;

use std::collections::BTreeMap;
use std::fmt;

use fixture::{Case, Fixture, Project};
use rayon::prelude::*;
use serde::Deserialize;
use skf_audit::{Rule, Severity};

const LANGUAGES: [&str; 5] = ["python", "typescript", "javascript", "rust", "go"];
/// The first and last are the same, which makes a repeated run.
const THREADS: [usize; 3] = [4, 1, 4];

#[derive(Deserialize)]
struct Finding {
    rule: Rule,
    severity: Severity,
    export: Option<String>,
    message: String,
}

struct Trial {
    label: String,
    case: Case,
    project: Project,
}

#[derive(Default)]
struct Measures {
    /// Found and planted, by rule.
    recall: BTreeMap<Rule, (usize, usize)>,
    clean_skills: usize,
    clean_claims: u64,
    missed: Vec<String>,
    false_alarms: Vec<String>,
    unattributed: Vec<String>,
    unstable: Vec<String>,
}

/// Builds every skill before any is audited.
fn pre_flight() -> Result<Vec<Trial>, String> {
    let fixtures = LANGUAGES.map(Fixture::load).into_iter().collect::<Result<Vec<_>, _>>()?;
    let cases = fixtures
        .iter()
        .flat_map(|it| [Case::default()].into_iter().chain(it.cases.clone()).map(move |case| (it, case)));
    let build = |(fixture, case): (&Fixture, Case)| {
        let label = format!("{} {} {}", fixture.language, case.rule.map_or("clean", Rule::id), case.about);
        Ok(Trial { project: fixture.build(&case).map_err(|why| format!("{label}: {why}"))?, label, case })
    };
    cases.collect::<Vec<_>>().into_par_iter().map(build).collect()
}

impl Measures {
    fn add(&mut self, trial: &Trial, runs: &[sandbox::Run]) {
        let (label, skill) = (&trial.label, runs[0].json()["skills"][0].take());
        assert!(skill["error"].is_null(), "{label}: {}", skill["error"]);
        self.unstable.extend(runs.iter().any(|run| run.stdout != runs[0].stdout).then(|| label.clone()));
        let mut findings = Vec::<Finding>::deserialize(&skill["findings"]).unwrap();
        findings.retain(|finding| finding.severity > Severity::Info);
        let describe = |finding: &Finding| format!("{label}: {}: {}", finding.rule, finding.message);
        let Some(rule) = trial.case.rule else {
            self.clean_skills += 1;
            self.clean_claims +=
                skill["claims"].as_object().unwrap().values().filter_map(|it| it["verified"].as_u64()).sum::<u64>();
            return self.false_alarms.extend(findings.iter().map(describe));
        };
        let is_plant =
            |it: &Finding| it.rule == rule && (trial.project.export.is_none() || it.export == trial.project.export);
        let is_found = findings.iter().any(is_plant);
        let (found, planted) = self.recall.entry(rule).or_default();
        (*found, *planted) = (*found + usize::from(is_found), *planted + 1);
        self.missed.extend((!is_found).then(|| label.clone()));
        self.unattributed
            .extend(findings.iter().filter(|it| !is_plant(it) && !trial.case.also.contains(&it.rule)).map(describe));
    }
}

impl fmt::Display for Measures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (rule, (found, planted)) in &self.recall {
            writeln!(f, "{rule:24} {:8} recall {found}/{planted}", rule.severity())?;
        }
        let (found, planted) = self.recall.values().fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
        writeln!(f, "\nrecall: {found} of {planted} plants, of {} rules", self.recall.len())?;
        let (alarms, claims) = (self.false_alarms.len(), self.clean_claims);
        writeln!(
            f,
            "precision: {alarms} false alarms on {} clean skills with {claims} verified claims",
            self.clean_skills
        )?;
        writeln!(f, "unattributed findings: {}", self.unattributed.len())?;
        writeln!(f, "skills whose output changes between runs or thread counts: {}", self.unstable.len())
    }
}

#[test]
fn every_plant_is_found_and_nothing_else() {
    let trials = pre_flight().unwrap_or_else(|why| panic!("the pre-flight failed, so nothing was measured: {why}"));
    let runs: Vec<_> = trials.par_iter().map(|trial| THREADS.map(|threads| trial.project.audit(threads))).collect();
    let mut measures = Measures::default();
    trials.iter().zip(&runs).for_each(|(trial, runs)| measures.add(trial, runs));
    println!("{measures}");
    let Measures { missed, false_alarms, unattributed, unstable, .. } = &measures;
    assert!(
        [missed, false_alarms, unattributed, unstable].iter().all(|list| list.is_empty()),
        "missed {missed:#?}\nfalse alarms {false_alarms:#?}\nunattributed {unattributed:#?}\nunstable {unstable:#?}"
    );
    insta::assert_snapshot!(measures.to_string());
}
