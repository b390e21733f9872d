//! Which release of a package an install gives, where the packages beside it have a say.
//!
//! A client's own resolver would fetch the whole tree of dependencies, for its own Python. Only the packages that are
//! named are settled here, as pip settles them: in order, and again when a later one rules a choice out.

use super::clients::Failure;
use super::listing::Listed;
use super::spec::PackageSpec;
use crate::base::limits;

/// What a registry knows.
pub(super) trait Registry {
    /// The releases that fit `spec`, the best first.
    fn candidates(&self, spec: &PackageSpec) -> Result<Vec<Listed>, Failure>;

    /// What `release` asks of the packages that are installed beside it.
    fn demands(&self, spec: &PackageSpec, release: &Listed) -> Result<Vec<PackageSpec>, Failure>;

    /// Whether an install of `together` gives `release` of `wanted`, though a neighbour rules that out.
    fn overrides(&self, wanted: &PackageSpec, release: &Listed, together: &[PackageSpec]) -> bool;
}

struct Choice {
    release: Listed,
    demands: Vec<PackageSpec>,
}

struct Resolver<'a, R> {
    registry: &'a R,
    packages: Vec<&'a PackageSpec>,
    /// One for each package.
    choices: Vec<Option<Choice>>,
    tried: usize,
}

/// The release of `wanted` in an install of `together`, which holds it. Packages that cannot be installed together are
/// alternatives, and bound nothing.
pub(super) fn resolve(
    registry: &impl Registry,
    wanted: &PackageSpec,
    together: &[PackageSpec],
) -> Result<Listed, Failure> {
    let alone = registry.candidates(wanted)?.into_iter().next().ok_or(Failure::UnknownVersion)?;
    if wanted.exact().is_some() || together.len() < 2 {
        return Ok(alone);
    }
    let mut packages = Vec::new();
    for package in together {
        packages.extend(answered(registry.candidates(package))?.first().map(|_| package));
    }
    packages.sort_by_key(|package| package.exact().is_none());
    let choices = packages.iter().map(|_| None).collect();
    let mut resolver = Resolver { registry, packages, choices, tried: 0 };
    while let Some(open) = (0..resolver.packages.len()).find(|index| !resolver.is_settled(*index)) {
        let Some(choice) = resolver.choose(open)? else { return Ok(alone) };
        resolver.choices[open] = Some(choice);
    }
    let mut settled = resolver.packages.into_iter().zip(resolver.choices);
    let choice = settled.find(|(package, _)| *package == wanted).and_then(|(_, choice)| choice);
    let is_kept =
        |choice: &Choice| choice.release.version != alone.version && !registry.overrides(wanted, &alone, together);
    Ok(choice.filter(is_kept).map_or(alone, |choice| choice.release))
}

/// A neighbour that cannot be had bounds nothing. One that the registry is silent on might.
fn answered<T>(answer: Result<Vec<T>, Failure>) -> Result<Vec<T>, Failure> {
    answer.or_else(|failure| if failure.is_silence() { Err(failure) } else { Ok(Vec::new()) })
}

impl<R: Registry> Resolver<'_, R> {
    /// The ranges that the choices so far ask for one package in, leaving out those of the package `but`.
    fn bounds(&self, index: usize, but: usize) -> Vec<&PackageSpec> {
        let others = self.choices.iter().enumerate().filter(|(other, _)| ![index, but].contains(other));
        self.demands_on(index, others.flat_map(|(_, choice)| choice).flat_map(|choice| &choice.demands)).collect()
    }

    fn demands_on<'d>(
        &self,
        index: usize,
        all: impl Iterator<Item = &'d PackageSpec>,
    ) -> impl Iterator<Item = &'d PackageSpec> {
        let package = self.packages[index];
        all.filter(|demand| demand.is_named(package.ecosystem, &package.name) && demand.version().is_some())
    }

    fn is_settled(&self, index: usize) -> bool {
        let fits =
            |choice: &Choice| self.bounds(index, index).iter().all(|bound| bound.admits(&choice.release.version));
        self.choices[index].as_ref().is_some_and(fits)
    }

    fn candidates(&self, index: usize, bounds: &[&PackageSpec]) -> Result<Vec<Listed>, Failure> {
        let package = self.packages[index];
        // For a name alone, npm lists only the latest.
        let narrowed =
            bounds.first().filter(|_| package.version().is_none()).and_then(|bound| package.within(bound.version()?));
        let mut found = answered(self.registry.candidates(narrowed.as_ref().unwrap_or(package)))?;
        found.retain(|release| bounds.iter().all(|bound| bound.admits(&release.version)));
        Ok(found)
    }

    /// The best release of one package that leaves each of the others a release.
    fn choose(&mut self, index: usize) -> Result<Option<Choice>, Failure> {
        for release in self.candidates(index, &self.bounds(index, index))? {
            self.tried += 1;
            if self.tried > limits::CANDIDATES {
                return Err(Failure::Unresolved);
            }
            let demands = answered(self.registry.demands(self.packages[index], &release))?;
            if self.leaves_room(index, &demands)? {
                return Ok(Some(Choice { release, demands }));
            }
        }
        Ok(None)
    }

    fn leaves_room(&self, index: usize, demands: &[PackageSpec]) -> Result<bool, Failure> {
        for other in (0..self.packages.len()).filter(|other| *other != index) {
            let mut bounds: Vec<_> = self.demands_on(other, demands.iter()).collect();
            if !bounds.is_empty() {
                bounds.extend(self.bounds(other, index));
                if self.candidates(other, &bounds)?.is_empty() {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
