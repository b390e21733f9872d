//! Every rule, and the only place that gives one its severity, ledger category and gate.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::category::Category;
use crate::base::error::{Error, ErrorKind};
use crate::base::severity::Severity;
use crate::base::text::near_names;

/// When a rule applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", content = "when", rename_all = "kebab-case")]
pub(crate) enum RuleGate {
    /// To every skill, whatever other skills do.
    Absolute,
    /// Only when the skill has this.
    Applicability(&'static str),
    /// Only if the project's other skills follow this convention.
    Convention,
}

/// The first command that gives a rule's findings. `test` gives those of `verify` too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Workflow {
    Verify,
    Test,
    Drift,
}

struct Definition {
    id: &'static str,
    severity: Severity,
    /// For a rule of `test` that `verify` applies to skills that SKF did not write.
    plain: Option<Severity>,
    category: Category,
    gate: RuleGate,
    workflow: Workflow,
    fires: &'static str,
    cure: &'static str,
    fix: Option<&'static str>,
    title: Option<&'static str>,
}

macro_rules! optional {
    () => {
        None
    };
    ($value:expr) => {
        Some($value)
    };
}

macro_rules! gate {
    () => {
        RuleGate::Absolute
    };
    (convention) => {
        RuleGate::Convention
    };
    ($thing:literal) => {
        RuleGate::Applicability($thing)
    };
}

macro_rules! rules {
    ($([$workflow:ident] $($rule:ident $id:literal: $severity:ident $(| $plain:ident)?, $category:ident $(if $gate:tt)? {
        fires: $fires:literal, cure: $cure:literal, $(fix: $fix:literal,)? $(title: $title:literal,)?
    })*)*) => {
        /// A kind of finding.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[non_exhaustive]
        pub enum Rule {
            $($(#[doc = $fires] #[serde(rename = $id)] $rule,)*)*
        }

        impl Rule {
            /// Every rule, in the order of the manual.
            pub const ALL: &[Self] = &[$($(Self::$rule,)*)*];

            fn definition(self) -> &'static Definition {
                match self {
                    $($(Self::$rule => &Definition {
                        id: $id,
                        severity: Severity::$severity,
                        plain: optional!($(Severity::$plain)?),
                        category: Category::$category,
                        gate: gate!($($gate)?),
                        workflow: Workflow::$workflow,
                        fires: $fires,
                        cure: $cure,
                        fix: optional!($($fix)?),
                        title: optional!($($title)?),
                    },)*)*
                }
            }
        }
    };
}

// A rule is `Variant "id": Severity, Category { fires, cure }`. Its example goes in `manual.toml`.
// - The category is one of SKF's, in `base/category.rs`. SKF refuses a ledger that has any other.
// - `fires` says when, `cure` what the author does, and `fix`, if there is one, what `--fix` does.
// - `title` is SKF's title for the same gap, so that a ledger does not get it twice. `{}` stands for the export.
// - After `|` comes the severity at which `verify` gives a rule of `test` to a skill that SKF did not write.
// - After `if` comes what the skill must have for the rule to apply, or `convention`.
// - A new rule goes last: `Rule` is public, and a variant in between would renumber the later ones.
rules! {
    [Verify]
    ExportFabricated "export-fabricated": Critical, FabricatedSignature {
        fires: "The map or a cited table of exports has a name that the source provably lacks: the cited file does not spell it, nothing there could supply it, and no other file defines it.",
        cure: "Remove the export from the skill and its map, or give it the name that the source has.",
        title: "Fabricated signature: {}",
    }
    SignatureMismatch "signature-mismatch": Critical, SignatureMismatch {
        fires: "A call has an unknown keyword, option, prop or field, lacks a required one, has too many arguments, or calls what cannot be called. Or a written signature has a parameter that does not exist or is out of order, leaves out a required one or makes it optional, or has a wrong type, return type or `async`.",
        cure: "Write the call or the signature as the source declares it. `skf-audit show NAME` prints that.",
        fix: "In an example, writes a keyword or key in the case style that the callee has.",
        title: "Signature mismatch: {}",
    }
    PathEscape "path-escape": High, ReferenceEscape {
        fires: "A path or link leads outside the source or the skill. It is never opened.",
        cure: "Use a path inside the source, relative to its root.",
    }
    PinMismatch "pin-mismatch": Medium, MetadataDrift if "a provenance map" {
        fires: "`metadata.json` and the map name different commits. The one in `metadata.json` is audited.",
        cure: "Set `source_commit` in both to the commit that the skill was compiled from.",
    }
    LineNotDefinition "line-not-definition": Low, ProvenanceLine if "a provenance map" {
        fires: "The cited file defines the name on another line.",
        cure: "Set `source_line` to the line of the name, and move its citations with it.",
        fix: "Moves the entry and its citations, if one line is the best.",
        title: "Provenance line is not the definition of {}",
    }
    LineOutOfBounds "line-out-of-bounds": Low, ProvenanceLine if "a provenance map" {
        fires: "The cited file has no such line.",
        cure: "Set `source_line` to the line of the name.",
        fix: "Moves the entry and its citations, if the file defines the name.",
        title: "Provenance line is out of range for {}",
    }
    FileMissing "file-missing": Low, ProvenanceLine if "a provenance map" {
        fires: "The source has no such file.",
        cure: "Set `source_file` to the file that defines the name, or map the path with `--alias FROM=TO`.",
        title: "Provenance file is missing for {}",
    }
    FileWrong "file-wrong": Low, ProvenanceLine if "a provenance map" {
        fires: "The cited file does not spell the name, and another file defines it.",
        cure: "Set `source_file` and `source_line` to the place that defines the name.",
    }
    LabelMismatch "label-mismatch": Low, Metadata if "a provenance map" {
        fires: "`confidence`, `signature_source` or `ast_node_type` disagrees with `extraction_method`.",
        cure: "Label an ast-grep match T1 with its node kind, and a read by eye T1-low with none.",
        fix: "Relabels the entry, and recounts `t1` and `t1_low` in `metadata.json`.",
    }
    NodeKindInvalid "node-kind-invalid": Low, Metadata if "entries from ast-grep" {
        fires: "An ast-grep entry names a node kind that its file's grammar lacks.",
        cure: "Set `ast_node_type` to the kind that the matching recipe declares.",
        fix: "Writes the kind that SKF's recipe records, if a recipe covers the definition.",
    }
    CitationPrefix "citation-prefix": Low, Metadata if "inline citations" {
        fires: "A citation of an entry's line has the other method's prefix, or `[AST:]` occurs though no entry came from ast-grep.",
        cure: "Write `[AST:]` for an ast-grep match and `[SRC:]` for a read by eye.",
        fix: "Swaps the prefix. A citation whose line is wrong keeps its own until the line is mended.",
    }
    CitationLine "citation-line": Low, Structural if "inline citations" {
        fires: "A citation points at the wrong line. The only citation of a declaration is at another name's definition; or an `[AST:]` citation is at a blank, a comment, a decorator or unrelated code; or most citations of one file have slipped by the same number of lines.",
        cure: "Cite the line of the name, or write `[SRC:]` for evidence inside a body.",
        fix: "Moves the citation to the definition that it is about, if that has the code which its sentence quotes and its row does not cite it already. Moves slipped citations back together.",
    }
    CitationTarget "citation-target": Low, Structural if "inline citations" {
        fires: "The cited file or line does not exist.",
        cure: "Cite a place that exists at the pinned commit, or map the path with `--alias FROM=TO`.",
    }
    CitationConflict "citation-conflict": Low, Structural if "inline citations" {
        fires: "With no source at hand: the only citation of an export's table row disagrees with the map, and no citation agrees with it.",
        cure: "Run again with the source, to learn which of the two is right.",
    }
    ParameterRenamed "parameter-renamed": Low, SignatureMismatch if "written signatures" {
        fires: "A parameter has another name in the source, where callers cannot see names. In Python that is a `signature-mismatch`.",
        cure: "Use the source's name for the parameter.",
        title: "Signature mismatch: {}",
    }
    DefaultMismatch "default-mismatch": Low, SignatureMismatch if "written signatures" {
        fires: "A default that is a literal or an enum's member differs from the source's.",
        cure: "Copy the default from the source.",
    }
    EntryMissing "entry-missing": Low, ProvenanceCompleteness if "a provenance map" {
        fires: "A name in the `exports` of `metadata.json` has no entry in the map.",
        cure: "Add an entry for the export, or take it out of `exports`.",
    }
    EntryMalformed "entry-malformed": Low, Metadata if "a provenance map" {
        fires: "An entry is no object, has no name, or has a name or file that is no string.",
        cure: "Give the entry an `export_name` and a `source_file` that are strings.",
    }
    StatsMismatch "stats-mismatch": Low, Metadata if "a provenance map" {
        fires: "`t1` and `t1_low` add up to the map's entries but split them differently.",
        cure: "Count the entries by `signature_source` again.",
        fix: "Recounts both.",
    }
    FileHashMismatch "file-hash-mismatch": Low, ScriptsAssetsProvenance if "packaged scripts or assets" {
        fires: "A packaged script or asset is not the file that its `file_entries` item names.",
        cure: "Copy the file from the source again, and record its hash.",
    }
    CitationMissing "citation-missing": Medium, Metadata if convention {
        fires: "An export of the map heads a section or a table row, and no inline citation is about it.",
        cure: "Cite the line that defines the export, as the project's other skills do.",
    }
    SignatureMissing "signature-missing": Medium, Metadata if convention {
        fires: "The entry of a function or method records neither `params` nor `return_type`.",
        cure: "Record the signature in the entry, as the project's other skills do.",
    }
    SourceRefMissing "source-ref-missing": Low, Metadata if convention {
        fires: "Neither `metadata.json` nor the map records a `source_ref`.",
        cure: "Set `source_ref` to the tag or branch that the skill was compiled from.",
    }
    LineUnverified "line-unverified": Info, ProvenanceUnverified if "a provenance map" {
        fires: "No line is recorded, or none that defines the name could be found.",
        cure: "Check the entry by hand.",
        fix: "Fills in a null line that has one answer.",
        title: "Provenance line not verified for {}",
    }
    SignaturePartial "signature-partial": Info, Observation if "written signatures" {
        fires: "A signature leaves out parameters, and what it does say is true.",
        cure: "Add the other parameters if users need them.",
        title: "Partial signature: {}",
    }
    AnnotationContradicted "annotation-contradicted": Info, Observation if "written signatures" {
        fires: "A return type differs from the source's annotation, and the function's body agrees with the skill.",
        cure: "Leave the skill as it is, and tell the library's authors.",
        title: "Annotation contradicted: {}",
    }
    EntryOrphaned "entry-orphaned": Info, Observation if "a provenance map" {
        fires: "An entry's name is not in the `exports` of `metadata.json`.",
        cure: "Add the name to `exports` if it is public.",
    }
    MethodSpelling "method-spelling": Info, Observation if "a provenance map" {
        fires: "`extraction_method` is an older spelling, which SKF takes for an unknown method.",
        cure: "Write `ast-grep` or `source-read`.",
        fix: "Writes SKF's spelling.",
    }
    Unpinned "unpinned": Info, Observation {
        fires: "The source was not read at a pinned commit: the skill pins none, or the source is a plain folder.",
        cure: "Record a `source_commit`, and audit against a git clone.",
    }
    WorkspaceDirty "workspace-dirty": Info, Observation {
        fires: "A cited file has uncommitted edits. The commit was read, so they change no verdict.",
        cure: "Commit or discard the edits before SKF reads the work tree.",
    }

    [Test]
    MissingExport "missing-export": Medium, MissingExport {
        fires: "A public name is documented in no table, heading or example.",
        cure: "Document it, or narrow the scope in the brief.",
        title: "Missing export: {}",
    }
    MissingType "missing-type": Medium, MissingType {
        fires: "A public class, struct, interface, trait, enum or alias is documented in no table, heading or example.",
        cure: "Document the type with its fields or members, or narrow the scope in the brief.",
        title: "Missing type: {}",
    }
    StaleDocumentation "stale-documentation": Medium, StaleDocumentation {
        fires: "The skill presents a name as an export, the whole surface is known and lacks it, and no file defines it.",
        cure: "Remove the name from the skill, or write the one that the source has.",
        title: "Stale documentation: {}",
    }
    DocumentedExtra "documented-extra": Info, Observation {
        fires: "The skill presents a name as an export that the source defines, but not on its public surface.",
        cure: "Say which module users import it from.",
        title: "Documented extra: {}",
    }
    NumeratorInflation "numerator-inflation": High, NumeratorInflation {
        fires: "`metadata.json` counts every export as documented, and no page spells some of them.",
        cure: "Document those names, or correct `stats.exports_documented`.",
    }
    DenominatorInflation "denominator-inflation": Medium, DenominatorInflation if "a brief" {
        fires: "In a monorepo, the files under `scope.include` export over 25% more names than the map has entries.",
        cure: "List the files that the skill means to document under `scope.tier_a_include` in the brief.",
        title: "denominator inflation — coarse scope.include union exceeds authored surface",
    }
    BriefScopeStale "brief-scope-stale": Medium, BriefScopeStale if "a brief" {
        fires: "A glob in `scope.include` or `scope.tier_a_include` matches no file of the source.",
        cure: "Point the glob at where those files are now, or remove it.",
    }
    MetadataDrift "metadata-drift": Medium, MetadataDrift {
        fires: "Two counts of the same exports in `metadata.json` and the map are over 10% apart, or `effective_denominator` is over 25% off the source's.",
        cure: "Count the exports again, and correct `metadata.json`.",
    }
    MultiDenominator "multi-denominator": Info, MultiDenominator {
        fires: "The count of public exports and the count of documented ones are over 10% apart.",
        cure: "Nothing, if the skill documents members or internals on purpose.",
    }
    ExternalValidator "external-validator": Low, ExternalValidator {
        fires: "`skill-check`, run by `--skill-check`, reports a diagnostic.",
        cure: "Satisfy that rule of `skill-check`.",
    }
    SplitBodyMismatch "split-body-mismatch": High, SplitBodyMismatch if "Markdown under `references/`" {
        fires: "`SKILL.md` and a reference file write signatures for one export that cannot both be true.",
        cure: "Make both say what the source declares.",
        title: "Split-body mismatch: {}",
    }
    [Verify]
    MissingAwait "missing-await": High, Structural if "code fences" {
        fires: "An example reads a member of an async function's result without awaiting it. `test` also finds an async function that no example awaits.",
        cure: "Await the call.",
        title: "naive-coherence: `{}` described as async but example lacks `await`",
    }
    [Test]
    NeedlessAwait "needless-await": High, Structural if "code fences" {
        fires: "An example awaits a function that provably returns nothing to await.",
        cure: "Remove the `await`.",
        title: "naive-coherence: `{}` described as sync but example awaits it",
    }
    FrontmatterInvalid "frontmatter-invalid": High | Medium, Structural {
        fires: "The frontmatter is missing or no YAML, or its `name`, `description` or `compatibility` breaks the Agent Skills specification.",
        cure: "Give `SKILL.md` a lower-case `name` that is its folder's, a `description`, and no `compatibility` but a text.",
    }
    FrontmatterExtra "frontmatter-extra": Low | Info, Metadata {
        fires: "The frontmatter has a key that the Agent Skills specification lacks.",
        cure: "Move the key under `metadata`.",
    }
    MissingSection "missing-section": High, Structural {
        fires: "No heading of a single skill names its description, its usage or its API.",
        cure: "Add the section, under a heading such as Overview, Quick Start or Key API Summary.",
        title: "naive-coherence: missing required section: {}",
    }
    UnclosedFence "unclosed-fence": High, Structural if "code fences" {
        fires: "A code fence in `SKILL.md` is never closed.",
        cure: "Close the fence.",
        title: "naive-coherence: unbalanced code fence (unclosed block)",
    }
    FenceLanguage "fence-language": Medium, Structural if "code fences" {
        fires: "A code fence in `SKILL.md` names no language.",
        cure: "Put the language, or `text`, behind the opening backticks.",
        title: "naive-coherence: opening code fence at line {} missing language tag",
    }
    TableColumns "table-columns": Medium, Structural if "tables" {
        fires: "A table row in `SKILL.md` has more or fewer columns than its header.",
        cure: "Add or remove a cell, or escape a pipe with a backslash.",
        title: "naive-coherence: table row at line {}",
    }
    MissingExample "missing-example": Medium, Structural {
        fires: "A documented function is named in no usage section and no reference file.",
        cure: "Show the function in an example.",
        title: "naive-coherence: exported {} is not referenced in any usage-family section or reference file",
    }
    ScriptsAssets "scripts-assets": Medium, ScriptsAssets if "packaged scripts or assets" {
        fires: "The package has scripts or assets, and `SKILL.md` has no section on them.",
        cure: "Add a `Scripts & Assets` section that says what each is for.",
        title: "naive-coherence: scripts/assets directory exists but Scripts & Assets section missing",
    }
    ScriptsAssetsProvenance "scripts-assets-provenance": Low, ScriptsAssetsProvenance if "packaged scripts or assets" {
        fires: "A packaged script or asset is not in the map's `file_entries`.",
        cure: "Add an item with its source file and hash.",
    }
    BrokenReference "broken-reference": Critical | Medium, BrokenReference {
        fires: "A stack, or a skill that SKF did not write, links to a file that does not exist, or a stack names such a file of its package.",
        cure: "Add the file, or correct the reference.",
        title: "coherence: broken reference: {}",
    }
    InaccurateReference "inaccurate-reference": High | Info, InaccurateReference {
        fires: "A link of a stack, or of a skill that SKF did not write, names a section that its page does not have.",
        cure: "Link to a heading that exists.",
        title: "coherence: inaccurate reference: {}",
    }
    ReferenceEscape "reference-escape": High, ReferenceEscape {
        fires: "A stack's reference leads outside the project. It is never opened.",
        cure: "Refer to a file of the skill or its source.",
        title: "coherence: reference escapes skill/source sandbox: {}",
    }
    IntegrationPattern "integration-pattern": Medium, IntegrationPattern {
        fires: "A pair of a stack's libraries has no section, or one without its evidence.",
        cure: "Give the pair a section with a `file:line` and a `**Key files:**` line, or a `[from skill: …]` for each member.",
    }

    [Drift]
    ExportRemoved "export-removed": Critical, StaleDocumentation {
        fires: "An export is gone at the later commit, has another name, or is no longer public.",
        cure: "Take it out of the skill, or document what replaces it.",
    }
    ContractChanged "contract-changed": Critical, SignatureMismatch {
        fires: "A parameter or public member is gone, or an order, a type, a base, async-ness or the kind of export has changed.",
        cure: "Copy the new declaration, and correct the lines that mention the export.",
    }
    FileRemoved "file-removed": Critical, ScriptsAssetsProvenance if "packaged scripts or assets" {
        fires: "The original of a script, asset or document is gone.",
        cure: "Take the copy out of the skill, or copy what replaces it.",
    }
    ArgumentsChanged "arguments-changed": High, SignatureMismatch {
        fires: "A parameter is newly required, or has another default.",
        cure: "Copy the new signature, and correct the calls in the skill's examples.",
    }
    ExportDeprecated "export-deprecated": High, StaleDocumentation {
        fires: "An export, or a member of it, is newly marked as deprecated or hidden from the docs.",
        cure: "Say so in the skill, and name what replaces it.",
    }
    SurfaceGrown "surface-grown": High, MissingExport {
        fires: "An export is one of more than three that are newly public.",
        cure: "Document the new exports that are in the skill's scope.",
    }
    ConstituentChanged "constituent-changed": High, MetadataDrift if "constituents" {
        fires: "The `metadata.json` of a skill in a composed stack no longer has the recorded hash.",
        cure: "Compose the stack again.",
    }
    ExportAdded "export-added": Medium, MissingExport {
        fires: "An export is one of up to three that are newly public.",
        cure: "Document it if it is in the skill's scope.",
    }
    ExportMoved "export-moved": Medium, ProvenanceLine {
        fires: "An export is declared in another file.",
        cure: "Run `drift --repin`, or correct its path and citations.",
    }
    OptionAdded "option-added": Medium, SignatureMismatch {
        fires: "There is a new optional parameter, or a required one is now optional.",
        cure: "Add it to the signature in the skill.",
    }
    ImplementationChanged "implementation-changed": Medium, StaleDocumentation {
        fires: "An export's code or declaration has changed, in a way that is not known to break its users.",
        cure: "Read the new code, and check what the skill says that it does.",
    }
    FileChanged "file-changed": Medium, ScriptsAssetsProvenance if "packaged scripts or assets" {
        fires: "The original of a script, asset or document has another content or path.",
        cure: "Copy the file again, and record its path and hash.",
    }
    ConstituentRemoved "constituent-removed": Medium, MetadataDrift if "constituents" {
        fires: "A skill of a composed stack is no longer in the project.",
        cure: "Restore the skill, or compose the stack without it.",
    }
    LocationChanged "location-changed": Low, ProvenanceLine {
        fires: "An export is on another line, and nothing else about it has changed.",
        cure: "Run `drift --repin`.",
    }

    [Verify]
    ImportMissing "import-missing": Critical, FabricatedSignature if "code examples" {
        fires: "An example imports a module, a sub-path or a name that the package does not have.",
        cure: "Import the name from where the package has it, or write `<!-- skf-audit: ignore -->` above an example that is wrong on purpose.",
        fix: "Imports the name from its one public home, or writes it in the case style that the module has.",
    }
    MemberMissing "member-missing": Critical, FabricatedSignature if "code examples" {
        fires: "An example, a code span, a declaration or a table has a member that the module, class, enum or instance lacks.",
        cure: "Use the name that the package has, or write `<!-- skf-audit: ignore -->` above an example that is wrong on purpose.",
        fix: "Writes the name in the case style that its owner has.",
    }
    ValueInvalid "value-invalid": Critical, FabricatedSignature if "code examples" {
        fires: "An example, a command line, a declaration or a table has a string that is none of the literals or enum values that its place takes.",
        cure: "Pass one of the values that the message lists, or write a placeholder such as `<mode>`.",
        fix: "Writes the word in the case style that its place takes.",
    }
    DeprecatedUse "deprecated-use": Info, Observation if "code examples" {
        fires: "An example uses something that works, and is marked as deprecated.",
        cure: "Use what replaces it.",
        fix: "Writes the one replacement that the deprecation names, if that takes the same call.",
    }
    PackageMissing "package-missing": High, BrokenReference if "install commands, and `--fetch`" {
        fires: "The registry says that a package or version in an install command does not exist, and it is not at hand.",
        cure: "Correct the name or the version, or name the index that has it. Anyone may register a name that is free.",
    }

    [Drift]
    WordRemoved "word-removed": High, StaleDocumentation {
        fires: "The skill has a command, a flag, an extra or an environment variable that the source had at the pin, and no longer has.",
        cure: "Find what has taken its place, and correct the lines that name it.",
    }

    [Test]
    DescriptionLong "description-long": Medium | Medium, Description {
        fires: "The frontmatter's `description` is longer than the 1,024 characters that the Agent Skills specification allows.",
        cure: "Shorten it to what the skill does and when to use it.",
    }
    PackagedFileMissing "packaged-file-missing": Medium, ScriptsAssets if "packaged scripts or assets" {
        fires: "The `Scripts & Assets` section names a file that the package lacks, so SKF's Export Skill refuses it.",
        cure: "Add the file, or take it out of the section.",
    }
    ExportFieldMissing "export-field-missing": Info, Metadata {
        fires: "`metadata.json` lacks a field without which SKF's Export Skill refuses the package.",
        cure: "Give `metadata.json` a `name`, `version`, `skill_type`, `source_authority`, `generation_date`, `confidence_tier` and `exports`.",
    }

    [Verify]
    CommandUnknown "command-unknown": Critical, FabricatedSignature if "command lines" {
        fires: "A command line has a command that the program's parser does not declare.",
        cure: "Use a command that the program has; its `--help` lists them.",
        fix: "Writes the word in the case style that its place takes.",
    }
    FlagUnknown "flag-unknown": Critical, FabricatedSignature if "command lines" {
        fires: "A command line has a flag that its command does not declare, or that a program whose parser cannot be read spells nowhere.",
        cure: "Use a flag that this command has; its `--help` lists them.",
        fix: "Writes the word in the case style that its place takes.",
    }
    ScriptMissing "script-missing": High, BrokenReference if "command lines" {
        fires: "A command line runs a script of the skill, and the skill has no such file.",
        cure: "Ship the script with the skill, or correct its path.",
    }
    ExtraMissing "extra-missing": Medium, BrokenReference if "install commands" {
        fires: "An install line asks for an extra that the release lacks. pip only warns, and installs nothing for it.",
        cure: "Name an extra that the release has, or the packages themselves.",
    }
    VariableUnknown "variable-unknown": Medium, StaleDocumentation if "environment variables" {
        fires: "An environment variable has the prefix of a library's own, and neither the library nor the skill's code spells it.",
        cure: "Use the name that the library reads, or show the code that reads this one.",
    }
}

impl Rule {
    /// The name in reports, such as `line-not-definition`.
    pub fn id(self) -> &'static str {
        self.definition().id
    }

    /// The severity of its findings.
    pub fn severity(self) -> Severity {
        self.definition().severity
    }

    /// The severity at which `verify` applies this rule of `test` to a skill that SKF did not write, if it does.
    pub(crate) fn plain_severity(self) -> Option<Severity> {
        self.definition().plain
    }

    /// Its category in SKF's gap ledger.
    pub fn category(self) -> Category {
        self.definition().category
    }

    /// When it applies.
    pub(crate) fn gate(self) -> RuleGate {
        self.definition().gate
    }

    /// When it fires, as a sentence of Markdown.
    pub fn description(self) -> &'static str {
        self.definition().fires
    }

    /// What an author does about it.
    pub fn cure(self) -> &'static str {
        self.definition().cure
    }

    /// What `--fix` does about it, if anything.
    pub fn fix(self) -> Option<&'static str> {
        self.definition().fix
    }

    pub(crate) fn workflow(self) -> Workflow {
        self.definition().workflow
    }

    pub(crate) fn ledger_title(self, subject: &str) -> String {
        self.definition().title.map_or_else(|| format!("{self}: {subject}"), |title| title.replace("{}", subject))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(id: &str) -> Result<Self, Error> {
        Self::ALL.iter().copied().find(|rule| rule.id().eq_ignore_ascii_case(id.trim())).ok_or_else(|| {
            let near = near_names(id, Self::ALL.iter().map(|rule| rule.id()));
            let cure =
                near.first().map_or("`skf-audit rules` lists them all".into(), |near| format!("did you mean {near}?"));
            Error::new(ErrorKind::InputMissing, format!("no rule is named `{id}`"), cure)
        })
    }
}
