//! The crates that a solution depends on, with their features as `cargo build -p` sets them.

use super::credit;
use super::packages::{Packages, Supply};
use cargo_metadata::{Dependency, DependencyKind, Package, Target};
use xtask_bundler::{Crate, CrateId, Edition, SOLUTION, Unembeddable};

/// The crates found so far. Each has its node at the same index.
struct Walk<'a> {
    packages: &'a Packages<'a>,
    crates: Vec<Crate>,
    nodes: Vec<Node<'a>>,
}

#[derive(Default)]
struct Node<'a> {
    /// Nothing, for a crate with an obstacle.
    package: Option<&'a Package>,
    /// The dependencies that are on, by their names in the manifest.
    active: Vec<(&'a str, CrateId)>,
    /// Each `base?/wide`, which waits for something else to turn `base` on.
    weak_features: Vec<(&'a str, &'a str)>,
}

/// The solution, then its libraries.
pub fn of<'a>(packages: &'a Packages<'a>) -> Vec<Crate> {
    let node = Node { package: Some(packages.solution), ..Node::default() };
    let mut walk = Walk { packages, crates: vec![Crate::default()], nodes: vec![node] };
    walk.activate_required(SOLUTION);
    walk.enable(SOLUTION, "default");
    walk.crates
}

impl<'a> Walk<'a> {
    fn activate_required(&mut self, user: CrateId) {
        for dependency in self.dependencies(user).filter(|it| !it.optional) {
            self.activate(user, dependency);
        }
    }

    fn activate(&mut self, user: CrateId, dependency: &'a Dependency) {
        let Some(user_package) = self.nodes[user].package else { return };
        let (id, own_name) = match self.packages.supply(user_package, dependency) {
            Supply::NotNeeded => return,
            Supply::Package(package) => (
                self.id_of(package).unwrap_or_else(|| self.add_package(package)),
                library_of(package).map_or(&dependency.name, |library| &library.name),
            ),
            Supply::Unavailable(why) => (
                self.add_obstacle(&dependency.name, Unembeddable::Unavailable(why)),
                &dependency.name,
            ),
        };
        let name = dependency.rename.as_ref().unwrap_or(own_name).replace('-', "_");
        self.crates[user].externs.insert(name, id);

        let key = key_of(dependency);
        if !self.nodes[user].active.contains(&(key, id)) {
            self.nodes[user].active.push((key, id));
        }
        if dependency.uses_default_features {
            self.enable(id, "default");
        }
        for feature in &dependency.features {
            self.enable(id, feature);
        }
        for (waits_for, feature) in self.nodes[user].weak_features.clone() {
            if waits_for == key {
                self.enable(id, feature);
            }
        }
    }

    fn id_of(&self, package: &Package) -> Option<CrateId> {
        self.nodes.iter().position(|node| node.package.is_some_and(|known| known.id == package.id))
    }

    fn add_package(&mut self, package: &'a Package) -> CrateId {
        let Some(library) = library_of(package) else {
            return self.add_obstacle(&package.name, Unembeddable::ProceduralMacro);
        };
        let id = self.crates.len();
        self.nodes.push(Node { package: Some(package), ..Node::default() });
        self.crates.push(Crate {
            name: library.name.replace('-', "_"),
            package: package.name.to_string(),
            root: library.src_path.clone(),
            edition: Edition::of_year(library.edition.as_str()),
            has_build_script: package.targets.iter().any(Target::is_custom_build),
            credit: self.packages.needs_credit(package).then(|| credit::line(package)),
            ..Crate::default()
        });
        self.activate_required(id);
        id
    }

    fn add_obstacle(&mut self, package: &str, obstacle: Unembeddable) -> CrateId {
        self.nodes.push(Node::default());
        self.crates.push(Crate {
            name: package.replace('-', "_"),
            package: package.into(),
            obstacle: Some(obstacle),
            ..Crate::default()
        });
        self.crates.len() - 1
    }

    /// Turns on an entry of `[features]`: `fast`, `dep:base`, `base/wide` or `base?/wide`.
    fn enable(&mut self, id: CrateId, entry: &'a str) {
        if let Some(key) = entry.strip_prefix("dep:") {
            self.activate_optional(id, key);
        } else if let Some((key, feature)) = entry.split_once("?/") {
            self.nodes[id].weak_features.push((key, feature));
            self.enable_in_dependency(id, key, feature);
        } else if let Some((key, feature)) = entry.split_once('/') {
            if self.activate_optional(id, key) {
                self.enable(id, key);
            }
            self.enable_in_dependency(id, key, feature);
        } else if let Some(implied) = self.nodes[id].package.and_then(|it| it.features.get(entry))
            && self.crates[id].features.insert(entry.into())
        {
            for entry in implied {
                self.enable(id, entry);
            }
        }
    }

    /// Tells whether there is such a dependency.
    fn activate_optional(&mut self, user: CrateId, key: &str) -> bool {
        let found = self.dependencies(user).find(|it| it.optional && key_of(it) == key);
        if let Some(dependency) = found {
            self.activate(user, dependency);
        }
        found.is_some()
    }

    fn enable_in_dependency(&mut self, user: CrateId, key: &str, feature: &'a str) {
        if let Some(&(_, id)) = self.nodes[user].active.iter().find(|(name, _)| *name == key) {
            self.enable(id, feature);
        }
    }

    /// Without those of its tests and its build script.
    fn dependencies(&self, id: CrateId) -> impl Iterator<Item = &'a Dependency> + use<'a> {
        let all = self.nodes[id].package.into_iter().flat_map(|package| &package.dependencies);
        all.filter(|it| it.kind == DependencyKind::Normal)
    }
}

fn library_of(package: &Package) -> Option<&Target> {
    package.targets.iter().find(|target| target.is_lib() || target.is_rlib())
}

/// Its name in the manifest.
fn key_of(dependency: &Dependency) -> &str {
    dependency.rename.as_ref().unwrap_or(&dependency.name)
}
