//! Past these, input is refused. `docs/limits.md` lists them for users.

use std::time::Duration;

pub(crate) const DOCUMENT_BYTES: u64 = 64 << 20;
/// The files of code that one skill bundles or includes, and the size of each. A larger one is minified or generated.
pub(crate) const BUNDLED_FILES: usize = 2000;
pub(crate) const BUNDLED_BYTES: u64 = 512 << 10;
pub(crate) const NESTING: usize = 128;
/// Each level of Rust macros in an example is parsed anew.
pub(crate) const MACRO_NESTING: usize = 8;
/// The signs and keywords that may be open at once in TypeScript, whose parser needs stack for each.
pub(crate) const PARSER_NESTING: usize = 20_000;
pub(crate) const ENTRIES: usize = 1_000_000;
pub(crate) const CITATIONS: usize = 1_000_000;
pub(crate) const SOURCE_BYTES: u64 = 16 << 20;
/// The files and folders that a search goes through. A few git trees that repeat each other can name billions.
pub(crate) const SOURCE_PATHS: usize = 1_000_000;
pub(crate) const PATH_BYTES: usize = 4096;
pub(crate) const PARSE_TIME: Duration = Duration::from_secs(10);
/// The bytes of an owner's or a module's path, of which each definition inside holds a copy.
pub(crate) const QUALIFIER_BYTES: usize = 1024;
/// The overloads or other definitions that one name is followed through.
pub(crate) const NAMESAKES: usize = 256;
/// The types that one type inherits from, at any depth.
pub(crate) const ANCESTORS: usize = 256;
/// The aliases, bases, operators and inferred results that one question about a type may be inside, and go through.
pub(crate) const TYPE_DEPTH: usize = 40;
pub(crate) const TYPE_STEPS: usize = 10_000;
/// What a conditional type costs that may be either branch, since each such one doubles the work below it.
pub(crate) const UNDECIDED_STEPS: usize = 100;
/// The members of a union, besides its literals.
pub(crate) const UNION: usize = 512;
/// The packages of one workspace, and the folders that are searched for them.
pub(crate) const PACKAGES: usize = 10_000;
/// The imported modules that are asked whether they add to another package.
pub(crate) const MODULES: usize = 512;
/// The paths to the public modules of one crate.
pub(crate) const PUBLIC_MODULES: usize = 20_000;
/// Re-exports, aliases, base classes, links and constituents.
pub(crate) const CHAIN: usize = 64;
/// The repositories of a code stack, and the constituents of a composed one at any depth.
pub(crate) const STACK: usize = 256;
/// The commits between a pin and a later one, and those of them that are compared to find what made a change.
pub(crate) const HISTORY: usize = 200_000;
pub(crate) const PROBES: usize = 300;
pub(crate) const PROBES_FOR_ADDITIONS: usize = 60;
/// The variables of earlier fences that one value may be made from.
pub(crate) const PREMISES: usize = 16;
/// The faults on one page for which candidates and a fix are looked for, and the code that is evaluated to try those.
pub(crate) const SUGGESTIONS: usize = 200;
pub(crate) const TRIAL_BYTES: usize = 2 << 20;
/// The modules of one package that are asked for a name which is imported from the wrong one.
pub(crate) const HOMES: usize = 500;
/// The releases that one skill can have downloaded, with their dependencies.
pub(crate) const DOWNLOADS: usize = 50;
/// The packages that are resolved together, and the releases that are tried for them.
pub(crate) const NEIGHBOURS: usize = 16;
pub(crate) const CANDIDATES: usize = 48;
pub(crate) const DOWNLOAD_TIME: Duration = Duration::from_secs(600);
/// What is unpacked of one archive or commit.
pub(crate) const ARCHIVE_BYTES: u64 = 2 << 30;
pub(crate) const ARCHIVE_FILES: usize = 200_000;
/// The earlier lines of releases of a crate that are listed. cargo is asked once for each.
pub(crate) const RELEASE_LINES: usize = 64;
/// The expressions that are evaluated to read one program's parser, and the items of a list or bytes of a text there.
pub(crate) const PROGRAM_STEPS: usize = 500_000;
pub(crate) const PROGRAM_ITEMS: usize = 4096;
/// The text of one package that is searched for a flag or a variable.
pub(crate) const SPELLING_BYTES: usize = 256 << 20;
