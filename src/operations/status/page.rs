//! The pool as one page with no script and no link out, for someone who has no editor.

use std::fmt::Write;

use super::public::{Part, Public, PublicPool, PublicRow, PublicScript, Time};
use super::{Audit, time_cell};
use crate::analysis::clock;
use crate::document::Channel;
use crate::text::count;

/// A pool with more scripts than this has them folded.
const MOST_OPEN: usize = 12;

pub fn page(pool: &PublicPool) -> String {
    let mut body = summary(pool);
    if pool.unread > 0 {
        let files = count(pool.unread, "file");
        let _ = write!(body, "<p class=\"unread\">{files} could not be read.</p>");
    }
    if !pool.scripts.is_empty() {
        body += &overview(pool);
    }
    body += "<div class=\"cards\">";
    body += &pillars(&pool.pillars);
    body += &echoes("Quotes used more than once", &pool.repeated_quotes, pool);
    body += &echoes("Wordings that come back", &pool.recurring_wordings, pool);
    body += "</div>";
    for (at, (row, script)) in pool.scripts.iter().enumerate() {
        let open = if pool.scripts.len() <= MOST_OPEN { " open" } else { "" };
        let facts = row.pillar.iter().map(Public::html).chain([time(row.time)]);
        let (title, facts) = (script.title.html(), facts.collect::<Vec<_>>().join(" · "));
        // A link to something inside a fold opens the fold.
        let _ = write!(
            body,
            "<details class=\"card script\"{open}><summary><h3>{title}</h3><span class=\"quiet\">{facts}</span></summary>\
             <div id=\"script-{at}\">{}<div class=\"marked\">{}</div></div></details>",
            timeline(&script.beats),
            marked_text(script)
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

fn summary(pool: &PublicPool) -> String {
    let rows = || pool.scripts.iter().map(|(row, _)| row);
    let among = |test: fn(&PublicRow) -> bool| rows().filter(|row| test(row)).count().to_string();
    let figures = [
        (clock(rows().map(|row| row.time.seconds).sum()), "to say in all"),
        (among(|row| row.is_failing), "with a failing gate"),
        (among(|row| row.time.overruns), "over time"),
        (among(|row| row.audit == Audit::Passed), "passed the full run"),
    ];
    let figures = figures.map(|(figure, what)| format!("<li><b>{figure}</b> {what}</li>")).concat();
    format!(
        "<header><h1>{} at a glance</h1><ul class=\"figures\">{figures}</ul></header>",
        count(pool.scripts.len(), "script")
    )
}

fn link(at: usize, pool: &PublicPool) -> String {
    format!("<a href=\"#script-{at}\">{}</a>", pool.scripts[at].1.title.html())
}

fn time(time: Time) -> String {
    time_cell(time.seconds, time.allowed)
}

fn overview(pool: &PublicPool) -> String {
    let has_pillars = pool.scripts.iter().any(|(row, _)| row.pillar.is_some());
    let has_judges = pool.scripts.iter().any(|(row, _)| row.judge.is_some());
    let cells = |row: &PublicRow| {
        let gates = match () {
            () if row.is_failing => "bad",
            () if !row.is_all_checked => "warn",
            () => "quiet",
        };
        let audit = match row.audit {
            Audit::Passed => "good",
            Audit::Failed => "bad",
            Audit::Missing => "quiet",
            _ => "warn",
        };
        let html = |text: &Option<Public>| text.as_ref().map(Public::html).unwrap_or_default();
        let all = [
            has_pillars.then(|| ("Pillar", "", html(&row.pillar))),
            Some(("Time", if row.time.overruns { "warn" } else { "" }, time(row.time))),
            Some(("Failing gates", gates, row.gates.html())),
            Some(("Full run", audit, row.audit.wording().to_owned())),
            has_judges.then(|| ("Judged by", "quiet", html(&row.judge))),
        ];
        all.into_iter().flatten()
    };
    let mut html = String::from("<section class=\"card\"><table><thead><tr><th>Script</th>");
    html.extend(cells(&pool.scripts[0].0).map(|(name, ..)| format!("<th>{name}</th>")));
    html += "</tr></thead><tbody>";
    for (at, (row, _)) in pool.scripts.iter().enumerate() {
        let _ = write!(html, "<tr><th scope=\"row\">{}</th>", link(at, pool));
        for (name, class, text) in cells(row) {
            let _ =
                write!(html, "<td data-name=\"{name}\"><span class=\"{class}\">{text}</span></td>");
        }
        html += "</tr>";
    }
    html + "</tbody></table></section>"
}

fn pillars(pillars: &[(Public, usize, usize)]) -> String {
    let Some(most) = pillars.iter().map(|(_, first, second)| first + second).max() else {
        return String::new();
    };
    let mut html = String::from(
        "<section class=\"card\"><h2>Pillars</h2><p class=\"quiet\">The themes that these scripts are meant to cover.</p><div class=\"bars\">",
    );
    for &(ref name, first, second) in pillars {
        let bars = bar("said", 0, first, most) + &bar("slot", first, second, most);
        let amount = match (first, second) {
            (0, 0) => "none yet".to_owned(),
            (first, 0) => first.to_string(),
            (first, second) => format!("{first}, and {second} as second"),
        };
        html += &bar_row(name, &bars, "quiet", &amount);
    }
    html + "</div></section>"
}

fn echoes(heading: &str, echoes: &[(Public, Vec<usize>)], pool: &PublicPool) -> String {
    const MOST_LINKED: usize = 4;
    if echoes.is_empty() {
        return String::new();
    }
    let mut html = format!("<section class=\"card\"><h2>{heading}</h2><ul class=\"echoes\">");
    for (text, scripts) in echoes {
        let mut links: Vec<String> =
            scripts.iter().take(MOST_LINKED).map(|&at| link(at, pool)).collect();
        if scripts.len() > MOST_LINKED {
            links.push(format!("{} more", scripts.len() - MOST_LINKED));
        }
        let (text, links) = (text.html(), links.join(" · "));
        let _ = write!(html, "<li><q>{text}</q><span class=\"quiet\">{links}</span></li>");
    }
    html + "</ul></section>"
}

/// Each mark carries its number in the list below the text.
fn marked_text(script: &PublicScript) -> String {
    let language = serde_json::to_string(&script.language).unwrap_or_default();
    let mut html = format!("<div class=\"text\" lang={language}>");
    for part in &script.parts {
        let (channel, pieces) = match part {
            Part::Paragraph(channel, pieces) => (channel, pieces),
            Part::Beat(name) => {
                let _ = write!(html, "<h4>{}</h4>", name.html());
                continue;
            }
        };
        html += match channel {
            Channel::Spoken => "<p>",
            Channel::OnScreen => "<p class=\"aside\"><b>On screen</b> ",
            Channel::Caption => "<p class=\"aside\"><b>Caption</b> ",
        };
        for (words, index) in pieces {
            let Some(index) = *index else {
                html += &words.html();
                continue;
            };
            let (mark, words, number) = (&script.marks[index], words.html(), index + 1);
            let (class, title) =
                (mark.severity.name(), html_escape::encode_quoted_attribute(mark.says));
            let _ = write!(
                html,
                "<mark class=\"{class}\" title=\"{title}\">{words}</mark><sup>{number}</sup>"
            );
        }
        html += "</p>";
    }
    html += "</div>";
    if !script.marks.is_empty() {
        html += "<ol class=\"findings\">";
        for mark in &script.marks {
            let (class, says) = (mark.severity.name(), html_escape::encode_text(mark.says));
            let _ = write!(html, "<li class=\"{class}\">{says}</li>");
        }
        html += "</ol>";
    }
    if script.more_marks > 0 {
        let _ = write!(html, "<p class=\"quiet\">And {} more.</p>", script.more_marks);
    }
    html
}

/// Each beat from where it starts: the time that it has as a pale bar, and the time that it takes.
fn timeline(beats: &[(Public, Option<u32>, Time)]) -> String {
    let (mut starts, mut next, mut end) = (Vec::new(), 0, 0);
    for (_, starts_at, beat) in beats {
        let start = starts_at.unwrap_or(next);
        starts.push(start as usize);
        next = start + beat.allowed.unwrap_or(beat.seconds);
        end = end.max(next).max(start + beat.seconds);
    }
    if end == 0 {
        return String::new();
    }
    let mut html = String::from("<div class=\"bars timeline\">");
    for ((name, _, beat), start) in beats.iter().zip(starts) {
        let (said, allowed) = (beat.seconds as usize, beat.allowed.unwrap_or(0) as usize);
        let over = if beat.overruns { said - allowed } else { 0 };
        let bars = [
            ("slot", start, allowed),
            ("said", start, said - over),
            ("over", start + allowed, over),
        ];
        let bars =
            bars.map(|(class, start, length)| bar(class, start, length, end as usize)).concat();
        html += &bar_row(name, &bars, if beat.overruns { "warn" } else { "quiet" }, &time(*beat));
    }
    let mut key = String::new();
    if beats.iter().any(|it| it.2.allowed.is_some()) {
        key += "<i class=\"slot\"></i> planned <i class=\"said\"></i> spoken";
    }
    if beats.iter().any(|it| it.2.overruns) {
        key += " <i class=\"over\"></i> over";
    }
    format!(
        "{html}<div class=\"axis quiet\"><span>0</span><span>{key}</span><span>{}</span></div></div>",
        clock(end)
    )
}

fn bar_row(label: &Public, bars: &str, class: &str, amount: &str) -> String {
    format!(
        "<div class=\"row\"><span class=\"name\">{}</span><span class=\"track\">{bars}</span><span class=\"amount {class}\">{amount}</span></div>",
        label.html()
    )
}

fn bar(class: &str, start: usize, length: usize, whole: usize) -> String {
    if length == 0 {
        return String::new();
    }
    let [left, width] = [start, length].map(|it| 100.0 * it as f64 / whole as f64);
    format!("<i class=\"{class}\" style=\"left:{left:.1}%;width:{width:.1}%\"></i>")
}
