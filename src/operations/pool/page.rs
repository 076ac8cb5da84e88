//! The pool as one page with no script and no link out, for someone who has no editor.

use std::collections::HashMap;
use std::fmt::Write;

use super::{Coverage, Echo, Pool, Row};
use crate::analysis::{BeatTime, clock};
use crate::text::{count, plain};
use crate::voice::Likeness;

/// A pool with more scripts than this has them folded.
const MOST_OPEN: usize = 12;

/// A writer's words as text, in an element or an attribute.
pub fn escaped(text: &str) -> String {
    html_escape::encode_quoted_attribute(&plain::lines(text)).into_owned()
}

/// `texts` has each script's marked text.
pub fn page(pool: &Pool, texts: &[String]) -> String {
    let mut body = summary(pool);
    for error in &pool.errors {
        // The page is for sending, so it names no folder.
        let name =
            std::path::Path::new(&error.path).file_name().unwrap_or_default().to_string_lossy();
        let _ = write!(body, "<p class=\"unread\">{} could not be read.</p>", escaped(&name));
    }
    if !pool.scripts.is_empty() {
        body += &overview(&pool.scripts);
    }
    let numbers: HashMap<&str, usize> =
        pool.scripts.iter().enumerate().map(|(at, row)| (&*row.path, at)).collect();
    let link = |path: &String| link(numbers[path.as_str()], &pool.scripts[numbers[path.as_str()]]);
    body += "<div class=\"cards\">";
    body += &pillars(&pool.pillars);
    body += &echoes("Quotes used more than once", &pool.repeated_quotes, &link);
    body += &echoes("Wordings that come back", &pool.recurring_wordings, &link);
    body += "</div>";
    for (at, (row, text)) in pool.scripts.iter().zip(texts).enumerate() {
        let open = if pool.scripts.len() <= MOST_OPEN { " open" } else { "" };
        let facts = [row.pillar_cell(), row.time_cell()].into_iter().filter(|it| !it.is_empty());
        let (title, facts) = (escaped(&row.title), escaped(&facts.collect::<Vec<_>>().join(" · ")));
        // A link to something inside a fold opens the fold.
        let _ = write!(
            body,
            "<details class=\"card script\"{open}><summary><h3>{title}</h3><span class=\"quiet\">{facts}</span></summary>\
             <div id=\"script-{at}\">{}<div class=\"marked\">{text}</div></div></details>",
            timeline(&row.timing.beats)
        );
    }
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\
         <title>Scripts at a glance</title><style>{}</style></head>\n<body><main>{body}</main>\
         <footer>Made with voicegate. Times are estimates from the number of spoken words.</footer></body></html>\n",
        include_str!("page.css")
    )
}

fn summary(pool: &Pool) -> String {
    let among = |test: fn(&Row) -> bool| pool.scripts.iter().filter(|row| test(row)).count();
    let figures = [
        (clock(pool.scripts.iter().map(|row| row.timing.seconds).sum()), "to say in all"),
        (among(|row| !row.failing_gates.is_empty()).to_string(), "with a failing gate"),
        (among(|row| row.timing.overruns).to_string(), "over time"),
        (among(|row| row.audit == "passed").to_string(), "passed the full run"),
    ];
    let figures = figures.map(|(figure, what)| format!("<li><b>{figure}</b> {what}</li>")).concat();
    format!(
        "<header><h1>{} at a glance</h1><ul class=\"figures\">{figures}</ul></header>",
        count(pool.scripts.len(), "script")
    )
}

fn link(at: usize, row: &Row) -> String {
    format!("<a href=\"#script-{at}\">{}</a>", escaped(&row.title))
}

fn overview(rows: &[Row]) -> String {
    let has_pillars = rows.iter().any(|row| row.pillar.is_some());
    let has_voice = rows.iter().any(|row| row.voice_match.is_some());
    let cells = |row: &Row| {
        let gates = match () {
            () if !row.failing_gates.is_empty() => "bad",
            () if !row.unchecked_gates.is_empty() => "warn",
            () => "quiet",
        };
        let audit = match row.audit {
            "passed" => "good",
            "failed" => "bad",
            "missing" => "quiet",
            _ => "warn",
        };
        let voice = match row.voice_match.as_ref().map(|it| it.verdict) {
            Some(Likeness::Like) => "good",
            Some(Likeness::Unlike) => "warn",
            _ => "quiet",
        };
        let all = [
            has_pillars.then(|| ("Pillar", "", row.pillar_cell())),
            Some(("Time", if row.timing.overruns { "warn" } else { "" }, row.time_cell())),
            Some(("Failing gates", gates, row.gates_cell())),
            Some(("Full run", audit, row.audit_cell().to_owned())),
            has_voice.then(|| ("Voice", voice, row.voice_cell())),
        ];
        all.into_iter().flatten()
    };
    let mut html = String::from("<section class=\"card\"><table><thead><tr><th>Script</th>");
    html.extend(cells(&rows[0]).map(|(name, ..)| format!("<th>{name}</th>")));
    html += "</tr></thead><tbody>";
    for (at, row) in rows.iter().enumerate() {
        let _ = write!(html, "<tr><th scope=\"row\">{}</th>", link(at, row));
        for (name, class, text) in cells(row) {
            let _ = write!(
                html,
                "<td data-name=\"{name}\"><span class=\"{class}\">{}</span></td>",
                escaped(&text)
            );
        }
        html += "</tr>";
    }
    html + "</tbody></table></section>"
}

fn pillars(pillars: &[Coverage]) -> String {
    let Some(most) = pillars.iter().map(|it| it.scripts + it.as_second).max() else {
        return String::new();
    };
    let mut html = String::from(
        "<section class=\"card\"><h2>Pillars</h2><p class=\"quiet\">The themes that these scripts are meant to cover.</p><div class=\"bars\">",
    );
    for pillar in pillars {
        let bars = bar("said", 0, pillar.scripts, most)
            + &bar("slot", pillar.scripts, pillar.as_second, most);
        let amount = match (pillar.scripts, pillar.as_second) {
            (0, 0) => "none yet".to_owned(),
            (first, 0) => first.to_string(),
            (first, second) => format!("{first}, and {second} as second"),
        };
        html += &bar_row(&pillar.label(), &bars, "quiet", &amount);
    }
    html + "</div></section>"
}

fn echoes(heading: &str, echoes: &[Echo], link: &dyn Fn(&String) -> String) -> String {
    const MOST_LINKED: usize = 4;
    if echoes.is_empty() {
        return String::new();
    }
    let mut html = format!("<section class=\"card\"><h2>{heading}</h2><ul class=\"echoes\">");
    for Echo { text, paths } in echoes {
        let mut links: Vec<String> = paths.iter().take(MOST_LINKED).map(link).collect();
        links.extend(
            (paths.len() > MOST_LINKED).then(|| format!("{} more", paths.len() - MOST_LINKED)),
        );
        let _ = write!(
            html,
            "<li><q>{}</q><span class=\"quiet\">{}</span></li>",
            escaped(text),
            links.join(" · ")
        );
    }
    html + "</ul></section>"
}

/// Each beat from where it starts: the time that it has as a pale bar, and the time that it takes.
fn timeline(beats: &[BeatTime]) -> String {
    let (mut starts, mut next, mut end) = (Vec::new(), 0, 0);
    for beat in beats {
        let start = beat.starts_at.unwrap_or(next);
        starts.push(start as usize);
        next = start + beat.allowed_seconds.unwrap_or(beat.seconds);
        end = end.max(next).max(start + beat.seconds);
    }
    if end == 0 {
        return String::new();
    }
    let mut html = String::from("<div class=\"bars timeline\">");
    for (beat, start) in beats.iter().zip(starts) {
        let (said, allowed) = (beat.seconds as usize, beat.allowed_seconds.unwrap_or(0) as usize);
        let over = if beat.overruns { said - allowed } else { 0 };
        let bars = [
            ("slot", start, allowed),
            ("said", start, said - over),
            ("over", start + allowed, over),
        ];
        let bars =
            bars.map(|(class, start, length)| bar(class, start, length, end as usize)).concat();
        let of = beat.allowed_seconds.map(|it| format!(" of {}", clock(it))).unwrap_or_default();
        html += &bar_row(
            &beat.title,
            &bars,
            if beat.overruns { "warn" } else { "quiet" },
            &(clock(beat.seconds) + &of),
        );
    }
    let mut key = String::new();
    if beats.iter().any(|it| it.allowed_seconds.is_some()) {
        key += "<i class=\"slot\"></i> planned <i class=\"said\"></i> spoken";
    }
    if beats.iter().any(|it| it.overruns) {
        key += " <i class=\"over\"></i> over";
    }
    format!(
        "{html}<div class=\"axis quiet\"><span>0</span><span>{key}</span><span>{}</span></div></div>",
        clock(end)
    )
}

fn bar_row(label: &str, bars: &str, class: &str, amount: &str) -> String {
    format!(
        "<div class=\"row\"><span class=\"name\">{}</span><span class=\"track\">{bars}</span><span class=\"amount {class}\">{amount}</span></div>",
        escaped(label)
    )
}

fn bar(class: &str, start: usize, length: usize, whole: usize) -> String {
    if length == 0 {
        return String::new();
    }
    let [left, width] = [start, length].map(|it| 100.0 * it as f64 / whole as f64);
    format!("<i class=\"{class}\" style=\"left:{left:.1}%;width:{width:.1}%\"></i>")
}
