//! SARIF 2.1.0, for code scanning and editors.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use percent_encoding::utf8_percent_encode;
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::json::pretty;
use super::{facts, printable, review};
use crate::audit::{Report, SkillReport};
use crate::base::severity::Severity;
use crate::base::text::{ESCAPED_IN_URL_PATH, Text, counted, sha256_hex};
use crate::rules::finding::{Edit, Finding, Identity, Location};
use crate::rules::registry::Rule;

/// GitHub refuses a log with more results.
const RESULTS: usize = 25_000;
const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// The report as a SARIF log of one run. Paths start at `root`, the repository's canonical top.
pub fn sarif(report: &Report, root: &Path) -> String {
    let rules: BTreeSet<_> =
        report.skills.iter().flat_map(|skill| &skill.findings).map(|finding| finding.rule).collect();
    let rules = Vec::from_iter(rules);
    let (mut bases, mut results) = (vec![root], Vec::new());
    let room = room_for_results(report);
    for (skill, &room) in report.skills.iter().zip(&room).filter(|(skill, _)| !skill.findings.is_empty()) {
        let base = facts::base(root, skill);
        let index = bases.iter().position(|known| *known == base).unwrap_or(bases.len());
        bases.extend((index == bases.len()).then_some(base));
        results.push(Results { root, skill, base_id: base_id(index), rules: &rules, room });
    }
    let bases = bases.iter().enumerate().map(|(index, base)| (base_id(index), json!({ "uri": folder_uri(base) })));
    let descriptors: Vec<_> = rules.iter().copied().map(descriptor).collect();
    let run = Run {
        tool: json!({ "driver": { "name": facts::TOOL, "version": facts::VERSION, "rules": descriptors } }),
        invocations: [invocation(report, root)],
        original_uri_base_ids: bases.collect(),
        column_kind: "unicodeCodePoints",
        results,
        properties: json!({
            "result": report.result,
            "recommendation": report.recommendation,
            "skills": report.skills.iter().map(summary).collect::<Vec<_>>(),
        }),
    };
    pretty(&Log { schema: SCHEMA, version: "2.1.0", runs: [run] })
}

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<'a>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'a> {
    tool: Value,
    invocations: [Value; 1],
    original_uri_base_ids: Map<String, Value>,
    column_kind: &'static str,
    #[serde(serialize_with = "one_by_one")]
    results: Vec<Results<'a>>,
    properties: Value,
}

/// A result takes many times more memory as a `Value` than as text, so only one is built at a time.
fn one_by_one<S: Serializer>(skills: &[Results<'_>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(skills.iter().flat_map(Results::all))
}

/// The severity of each result, with the index of its skill, the gravest first.
fn severities(report: &Report) -> Vec<(Reverse<Severity>, usize)> {
    let of_skill = |(index, skill): (usize, &SkillReport)| {
        let open = skill.findings.iter().filter(|finding| finding.excuse.is_none());
        open.map(|finding| (Reverse(finding.severity), index)).collect::<Vec<_>>()
    };
    let mut all: Vec<_> = report.skills.iter().enumerate().flat_map(of_skill).collect();
    all.sort_unstable();
    all
}

fn room_for_results(report: &Report) -> Vec<usize> {
    let mut room = vec![0; report.skills.len()];
    severities(report).into_iter().take(RESULTS).for_each(|(_, skill)| room[skill] += 1);
    room
}

/// What the log has no room for.
fn dropped(report: &Report) -> Option<String> {
    let all = severities(report);
    let (Reverse(gravest), _) = all.get(RESULTS)?;
    let count = counted(all.len() - RESULTS, "result");
    Some(format!(
        "Left out: {count} of severity {} or below, past the limit of {RESULTS}; JSON has them all",
        gravest.name()
    ))
}

fn base_id(index: usize) -> String {
    if index == 0 { "%SRCROOT%".into() } else { format!("PROJECT{index}") }
}

fn folder_uri(folder: &Path) -> String {
    let path = folder.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    // A canonical path on Windows starts with `\\?\`.
    let path = format!("/{}/", path.trim_start_matches("//?/").trim_matches('/')).replace("//", "/");
    format!("file://{}", utf8_percent_encode(&path, &const { ESCAPED_IN_URL_PATH.remove(b':') }))
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Critical | Severity::High => "error",
        Severity::Medium | Severity::Low => "warning",
        Severity::Info => "note",
    }
}

/// In a SARIF message, braces mark a placeholder and `[a](b)` is a link.
fn message(text: &str) -> Value {
    json!({ "text": printable(text).replace('{', "{{").replace('}', "}}").replace("](", "] (") })
}

fn descriptor(rule: Rule) -> Value {
    json!({
        "id": rule,
        "shortDescription": { "text": rule },
        "fullDescription": message(rule.description()),
        "help": message(rule.cure()),
        "defaultConfiguration": { "level": level(rule.severity()) },
        "properties": { "tags": [rule.category()] },
    })
}

fn invocation(report: &Report, root: &Path) -> Value {
    let cause = |skill: &SkillReport| {
        let unread = || format!("{}: a library that it needs was not read, so findings may be missing", skill.name);
        ("error", facts::halt(root, skill).unwrap_or_else(unread))
    };
    let halts = report.incomplete_skills().map(cause);
    let notifications = halts
        .chain(dropped(report).map(|text| ("warning", text)))
        .chain(review::idle_waivers(report).map(|text| ("warning", text)))
        .chain(report.skills.iter().flat_map(|skill| excused(root, skill)).map(|text| ("note", text)))
        .chain(facts::exclusions(report).map(|text| ("note", format!("Left out: {text}"))))
        .map(|(level, text)| json!({ "level": level, "message": message(&text) }));
    json!({
        // Code scanning closes the alerts that a successful run no longer reports.
        "executionSuccessful": report.incomplete_skills().next().is_none(),
        "exitCode": report.result.exit_code(),
        "toolExecutionNotifications": notifications.collect::<Vec<_>>(),
    })
}

fn excused<'a>(root: &'a Path, skill: &'a SkillReport) -> impl Iterator<Item = String> + 'a {
    skill.findings.iter().filter_map(move |finding| {
        let (excuse, file) =
            (review::excuse(finding.excuse.as_ref()?), facts::file(root, skill, &finding.location.file));
        Some(format!("{file}:{}: {}: {} ({excuse})", finding.location.line, finding.rule, finding.message))
    })
}

fn summary(skill: &SkillReport) -> Value {
    json!({
        "name": skill.name, "version": skill.version, "result": skill.result, "recommendation": skill.recommendation,
        "score": skill.verdict().score, "claims": skill.claims, "read": facts::read(skill),
    })
}

/// Writes the results of one skill.
struct Results<'a> {
    root: &'a Path,
    skill: &'a SkillReport,
    base_id: String,
    rules: &'a [Rule],
    /// How many of its results fit into the log. Its gravest come first.
    room: usize,
}

impl Results<'_> {
    fn all(&self) -> impl Iterator<Item = Value> {
        let mut seen: FxHashMap<_, usize> = FxHashMap::default();
        let result = move |finding: &Finding| {
            let first = finding.identities(self.skill.path.as_deref().unwrap_or_default()).next()?;
            let identity = Identity { change: None, fault: None, ..first };
            let digest = sha256_hex(json!([self.skill.name, identity]).to_string().as_bytes());
            let nth = seen.entry(identity).and_modify(|count| *count += 1).or_insert(1);
            // GitHub ignores `suppressions`, and would open an alert for it.
            finding.excuse.is_none().then(|| self.result(finding, &format!("{}:{nth}", &digest[..32])))
        };
        self.skill.findings.iter().filter_map(result).take(self.room)
    }

    fn result(&self, finding: &Finding, fingerprint: &str) -> Value {
        let repeat = |(id, location)| json!({ "id": id, "physicalLocation": self.place(location, location.column), "message": message("The skill also says so here.") });
        let mut result = json!({
            "ruleId": finding.rule,
            "ruleIndex": self.rules.partition_point(|rule| *rule < finding.rule),
            "level": level(finding.severity),
            "message": message(&facts::headline(finding)),
            "locations": [{ "physicalLocation": self.place(&finding.location, end_column(finding)) }],
            "relatedLocations": finding.repeats.iter().enumerate().map(repeat).collect::<Vec<_>>(),
            "partialFingerprints": { "skfAuditFinding/v1": fingerprint },
            "properties": { "severity": finding.severity, "skill": self.skill.name, "export": finding.export },
        });
        if !finding.edits.is_empty() {
            result["fixes"] = json!([self.fix(finding)]);
        }
        result
    }

    fn artifact(&self, file: &str) -> Value {
        let file = facts::file(self.root, self.skill, file);
        match Path::new(&file).is_absolute() {
            true => json!({ "uri": folder_uri(Path::new(&file)).trim_end_matches('/') }),
            false => {
                json!({ "uri": utf8_percent_encode(&file, ESCAPED_IN_URL_PATH).to_string(), "uriBaseId": self.base_id })
            }
        }
    }

    /// A region of one line, and of one character at least.
    fn place(&self, location: &Location, end_column: u32) -> Value {
        let Location { line, column, .. } = *location;
        let region = json!({ "startLine": line, "startColumn": column, "endLine": line, "endColumn": end_column.max(column + 1) });
        json!({ "artifactLocation": self.artifact(&location.file), "region": region })
    }

    fn fix(&self, finding: &Finding) -> Value {
        let mut by_file: BTreeMap<&str, Vec<&Edit>> = BTreeMap::new();
        finding.edits.iter().for_each(|edit| by_file.entry(&edit.location.file).or_default().push(edit));
        let change = |(file, mut edits): (&str, Vec<&Edit>)| {
            edits.sort_by_key(|edit| edit.span.start);
            json!({ "artifactLocation": self.artifact(file), "replacements": Vec::from_iter(edits.into_iter().map(replacement)) })
        };
        let description = message(finding.rule.fix().unwrap_or(finding.rule.cure()));
        json!({ "description": description, "artifactChanges": by_file.into_iter().map(change).collect::<Vec<_>>() })
    }
}

fn end_column(Finding { location, excerpt, .. }: &Finding) -> u32 {
    excerpt.column.unwrap_or(location.column) + excerpt.text[excerpt.highlight.clone()].chars().count() as u32
}

fn replacement(edit: &Edit) -> Value {
    let Location { line, column, .. } = edit.location;
    let end = Text::new(edit.old.clone()).position(edit.old.len());
    let end_column = if end.line == 1 { column + end.column - 1 } else { end.column };
    json!({
        "deletedRegion": { "startLine": line, "startColumn": column, "endLine": line + end.line - 1, "endColumn": end_column },
        "insertedContent": { "text": edit.new },
    })
}
