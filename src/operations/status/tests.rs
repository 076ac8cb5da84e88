use super::*;
use crate::project::{Resolver, inputs, survey};

const QUOTE: &str = "sources:\n  - text_excerpt: Wood moves in every season.\n";

fn surveyed(files: &[(&str, &str)]) -> (Pool, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let resolver = Resolver::default();
    survey::status_with_page(
        &inputs::find(&[folder.path().to_owned()], &resolver, false).found,
        &resolver,
        false,
    )
}

#[test]
fn a_row_says_how_a_script_stands_and_the_pool_what_they_share() {
    let first = format!(
        "---\ntitle: Glue\npillar_primary: 1\npillar_secondary: 2\ntarget_duration: 3\n{QUOTE}---\nWood moves in every season. Welcome back to the little workshop. It is seamless."
    );
    let second = format!(
        "---\npillar_primary: 1\n{QUOTE}---\n# Clamps\n\nWood moves in every season. So, welcome back to the little workshop, all of you."
    );
    let (pool, _) = surveyed(&[
        ("voicegate.toml", "brand.pillars = ['Craft', 'People', 'Money']"),
        ("a.md", &first),
        ("b.md", &second),
        ("c.md", "## Beat 1\n\n```\n"),
        ("post.md", "Welcome back to the little workshop."),
    ]);
    let cells = |row: &Row| {
        [row.title.clone(), row.pillar_cell(), row.time_cell(), row.gates_cell(), row.audit_cell()]
            .join("|")
    };
    let expected = [
        "Glue|1 Craft|6 s of 3 s|banned words|not run",
        "Clamps|1 Craft|6 s|none|not run",
        "c||0 s|pillar declared, not all checked|not run",
    ];
    assert_eq!(pool.scripts.iter().map(cells).collect::<Vec<_>>(), expected);
    assert_eq!(pool.other_files, 1);
    assert_eq!(
        pool.pillars.iter().map(|it| (it.scripts, it.as_second)).collect::<Vec<_>>(),
        [(2, 0), (0, 1), (0, 0)]
    );
    let texts = |echoes: &[Echo]| {
        echoes.iter().map(|it| format!("{} {}", it.paths.len(), it.text)).collect::<Vec<_>>()
    };
    assert_eq!(texts(&pool.repeated_quotes), ["2 Wood moves in every season."]);
    assert_eq!(texts(&pool.recurring_wordings), ["2 Welcome back to the little workshop"]);
}

#[test]
fn on_the_page_a_draft_is_text_and_its_notes_stay_behind() {
    let script = "---\ntitle: '<img src=x onerror=\"a()\">'\npillar_primary: 1\n---\n## Beat 1 &lt;i&gt;\n\n\
        A seamless &lt;script&gt; tag. %% my fee %% ![[invoice.png]]\n\n## Notes\n\nThe client is slow.";
    let (_, page) = surveyed(&[("a.md", script)]);
    assert!(page.contains(">seamless</mark><sup>1</sup> &lt;script&gt; tag."), "{page}");
    for leak in ["<img", "<script", "<i>", "my fee", "invoice", "client is slow", "http:", "https:"]
    {
        assert!(!page.contains(leak), "{leak}");
    }
}
