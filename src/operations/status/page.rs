//! The pool as one page with no script and no link out, for someone who has no editor.

use std::fmt::Write;

use super::public::{Part, Public, PublicPool, PublicPost, PublicRow, PublicText, Time};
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
    let clients = pool.posts.as_deref().unwrap_or_default();
    let is_open = pool.scripts.len() + clients.iter().flatten().count() <= MOST_OPEN;
    for (at, (row, script)) in pool.scripts.iter().enumerate() {
        let facts: Vec<String> =
            row.pillar.iter().map(Public::html).chain([time(row.time)]).collect();
        body += &card(&format!("script-{at}"), script, &facts.join(" · "), is_open);
    }
    for (client, posts) in clients.iter().enumerate() {
        let heading = if clients.len() > 1 {
            format!("Posts in voice {}", client + 1)
        } else {
            "Posts".to_owned()
        };
        body += &posts_of(client, &heading, posts, is_open);
    }
    let drafts = if clients.is_empty() { "Scripts" } else { "Drafts" };
    let note = if pool.scripts.is_empty() {
        ""
    } else {
        " Times are estimates from the number of spoken words."
    };
    format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\
         <title>{drafts} at a glance</title><style>{}</style></head>\n<body><main>{body}</main>\
         <footer>Made with voicegate.{note}</footer></body></html>\n",
        include_str!("page.css")
    )
}

fn card(id: &str, text: &PublicText, facts: &str, is_open: bool) -> String {
    let (title, open) = (text.title.html(), if is_open { " open" } else { "" });
    // A link to something inside a fold opens the fold.
    format!(
        "<details class=\"card script\"{open}><summary><h3>{title}</h3><span class=\"quiet\">{facts}</span></summary>\
         <div id=\"{id}\">{}<div class=\"marked\">{}</div></div></details>",
        timeline(&text.beats),
        marked_text(text)
    )
}

/// One client's table, and a card for each post.
fn posts_of(client: usize, heading: &str, posts: &[PublicPost], is_open: bool) -> String {
    let (mut rows, mut cards) = (String::new(), String::new());
    for (at, PublicPost { words, voice, text }) in posts.iter().enumerate() {
        let (id, title) = (format!("post-{client}-{at}"), text.title.html());
        let (marks, voice) = (text.marks.len() + text.more_marks, voice.unwrap_or("not measured"));
        let _ = write!(
            rows,
            "<tr><th scope=\"row\"><a href=\"#{id}\">{title}</a></th><td data-name=\"Words\">{words}</td>\
             <td data-name=\"Marks\">{marks}</td><td data-name=\"Voice\">{voice}</td></tr>"
        );
        cards += &card(&id, text, &count(*words, "word"), is_open);
    }
    format!(
        "<section class=\"card\"><h2>{heading}</h2><table><thead><tr><th>Post</th><th>Words</th><th>Marks</th>\
         <th>Voice</th></tr></thead><tbody>{rows}</tbody></table></section>{cards}"
    )
}

fn summary(pool: &PublicPool) -> String {
    let scripts = count(pool.scripts.len(), "script");
    let drafts = match pool.posts.as_ref().map(|it| count(it.iter().flatten().count(), "post")) {
        Some(posts) if pool.scripts.is_empty() => {
            return format!("<header><h1>{posts} at a glance</h1></header>");
        }
        Some(posts) => format!("{scripts} and {posts}"),
        None => scripts,
    };
    let rows = || pool.scripts.iter().map(|(row, _)| row);
    let among = |test: fn(&PublicRow) -> bool| rows().filter(|row| test(row)).count().to_string();
    let figures = [
        (clock(rows().map(|row| row.time.seconds).sum()), "to say in all"),
        (among(|row| row.is_failing), "with a failing gate"),
        (among(|row| row.time.overruns), "over time"),
        (among(|row| row.audit == Audit::Passed), "passed the full run"),
    ];
    let figures = figures.map(|(figure, what)| format!("<li><b>{figure}</b> {what}</li>")).concat();
    format!("<header><h1>{drafts} at a glance</h1><ul class=\"figures\">{figures}</ul></header>")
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
fn marked_text(script: &PublicText) -> String {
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
