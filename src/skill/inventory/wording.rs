//! The words with which a page says that some code is not the library's as it is today.

use crate::base::regex;

/// Whether a sentence says of its call that it does not work. "Fails if the pot is empty" describes one that does.
pub(super) fn says_it_fails(sentence: &str) -> bool {
    let fails = regex!(
        r"(?i-u)\b(fail(s|ed)?( (if|unless))?|rejected|refused|(rejects|refuses) (it|this|that)|unsupported|TypeError|no longer|(was|were|been) (removed|renamed)|(is|are) (invalid|wrong|an error)|(not|n't) (be )?(supported|accepted|allowed|valid|work|exist|compile)|(never|don't|do not) (call|write|use|pass))\b|n't (supported|work|exist)"
    );
    let is_unconditional = |words: &str| !words.ends_with(" if") && !words.ends_with(" unless");
    sentence.contains(['❌', '✗']) || fails.find_iter(sentence).any(|found| is_unconditional(found.as_str()))
}

/// Whether a label or a column's header marks what follows as wrong or outdated.
pub(super) fn marks_a_mistake(label: &str) -> bool {
    regex!(r"(?i)^[^a-z0-9❌✗]*(❌|✗|(wrong|bad|incorrect|don't|do not|instead of|previously|formerly)(?-u:\b)|(before|old|was|previous|legacy|v?[0-9]+(\.[0-9x]+)*)( api| signature| v?[0-9.x]+)? *($|[:,(*]))").is_match(label)
}

/// Whether the text hints that the reader is to write the code beside it.
pub(super) fn addresses_the_reader(text: &str) -> bool {
    regex!(r"(?i-u)\b(your?|yourself|custom|implement(ing)?|override|define|suppose|user-defined)\b").is_match(text)
}

/// Whether it says so outright.
pub(super) fn asks_for_own_code(text: &str) -> bool {
    regex!(r"(?i-u)\b(your own|you (write|define|implement))\b").is_match(text)
}
