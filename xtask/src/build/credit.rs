//! The line that says whose code a module is.

use crate::workspace::{Workspace, one_line};
use cargo_metadata::Package;

/// Tells whether a library may be somebody else's. A copy in the workspace is known by its manifest,
/// which still names a licence and a repository.
pub fn is_due(workspace: &Workspace, package: &Package) -> bool {
    let is_member = workspace.packages.iter().any(|member| member.id == package.id);
    let has_licence = package.license.is_some() || package.license_file.is_some();
    !is_member || has_licence && package.repository.is_some()
}

/// Words a credit such as `proconio 0.6.0, MIT OR Apache-2.0, https://…` from the manifest.
pub fn line(package: &Package) -> String {
    let licence = match (&package.license, &package.license_file) {
        (Some(licence), _) => licence.clone(),
        (None, Some(file)) => {
            format!("licensed as its {} says", file.file_name().unwrap_or("file"))
        }
        (None, None) => "no licence stated".into(),
    };
    let mut parts = vec![format!("{} {}", package.name, package.version), licence];
    parts.extend(address(package).map(without_password));
    one_line(&parts.join(", "))
}

/// Finds a package's address. A fork's manifest names the original, so cargo's git address comes first.
fn address(package: &Package) -> Option<&str> {
    let source = package.source.as_ref().map(|source| source.repr.as_str());
    let git = source
        .and_then(|source| source.strip_prefix("git+"))
        .filter(|url| !url.starts_with("file:"));
    let git = git.and_then(|address| address.split(['?', '#']).next());
    git.or(package.repository.as_deref()).or(package.homepage.as_deref())
}

fn without_password(address: &str) -> String {
    let Some((scheme, rest)) = address.split_once("://") else { return address.into() };
    let authority = &rest[..rest.find('/').unwrap_or(rest.len())];
    let host_start = authority.rfind('@').map_or(0, |at| at + 1);
    format!("{scheme}://{}", &rest[host_start..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_loses_only_its_user_and_password() {
        assert_eq!(without_password("https://me:key@git.example/a@b"), "https://git.example/a@b");
        assert_eq!(without_password("https://git.example/a@b"), "https://git.example/a@b");
    }
}
