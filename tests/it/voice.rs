//! `profile build`, and what `check` makes of a profile.

use serde_json::Value;

use crate::support::Sandbox;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/voice");

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{FIXTURES}/{name}")).unwrap()
}

fn with_profile() -> Sandbox {
    let sandbox = Sandbox::new();
    let built = sandbox.run(&["profile", "build", &format!("{FIXTURES}/samples")]);
    assert_eq!(built.code, 0, "{}", built.stderr);
    assert!(built.stdout.contains("private"));
    sandbox
}

fn voice_match(sandbox: &Sandbox, draft: &str) -> Value {
    sandbox.write("drafts/draft.md", draft);
    sandbox.run(&["check", "--format", "json", "drafts"]).json()["files"][0]["voice_match"].take()
}

#[test]
fn the_match_tells_the_writer_from_a_model_and_says_why() {
    let sandbox = with_profile();
    let own = voice_match(&sandbox, &fixture("own.md"));
    let assisted = voice_match(&sandbox, &fixture("assisted.md"));
    assert_eq!((&own["verdict"], &assisted["verdict"]), (&"like".into(), &"unlike".into()));
    assert!(own["score"].as_f64() > Some(0.7) && assisted["score"].as_f64() < Some(0.3));
    let text = sandbox.run(&["check", "drafts"]).stdout;
    assert!(
        text.contains("Voice match: unlike you") && text.contains("your sentences run"),
        "{text}"
    );
}

#[test]
fn each_reason_quotes_a_sentence_at_its_place() {
    let sandbox = with_profile();
    for draft in ["own.md", "assisted.md"].map(fixture) {
        let found = voice_match(&sandbox, &draft);
        let [reasons, sentences] = ["reasons", "sentences"].map(|it| found[it].as_array().unwrap());
        assert!(!reasons.is_empty() && reasons.len() == sentences.len(), "{found}");
        for cited in sentences {
            let number = |path: &str| cited.pointer(path).unwrap().as_u64().unwrap() as usize;
            let (line, text) = (number("/start/line"), cited["text"].as_str().unwrap());
            let from_there = &draft.lines().nth(line - 1).unwrap()[number("/start/column") - 1..];
            let quote = format!("See line {line}: “{}", &text[..text.len().min(20)]);
            assert!(from_there.starts_with(text), "{cited}");
            assert!(reasons[number("/reason")].as_str().unwrap().contains(&quote), "{found}");
        }
    }
}

#[test]
fn samples_from_a_word_processor_do_not_disown_a_draft_with_straight_apostrophes() {
    let sandbox = Sandbox::new();
    for name in ["hire", "market", "oven", "prices", "review", "starter"] {
        let curly = fixture(&format!("samples/{name}.md")).replace('\'', "’");
        sandbox.write(&format!("samples/{name}.md"), curly);
    }
    assert_eq!(sandbox.run(&["profile", "build", "samples"]).code, 0);
    let draft = "The committee hasn't convened since March, and it's unclear whether it'll convene \
        again. Members don't understand the reason, and they haven't been informed who's \
        responsible. Residents have written repeatedly, but they didn't receive an answer \
        and don't expect one. It's possible that officials are awaiting the budget, which \
        isn't a sufficient explanation, because the budget won't change before autumn. \
        Traders can't organise their stalls until they've heard, and they won't pay the \
        registration fee before then. It's an established pattern, and observers don't \
        believe it'll change.";
    let found = voice_match(&sandbox, draft);
    assert!(found["score"].as_f64() < Some(0.3) && found["verdict"] == "unsure", "{found}");
    assert!(found["reasons"][0].as_str().unwrap().contains("quote marks"));
    assert_eq!(voice_match(&sandbox, &fixture("assisted.md"))["verdict"], "unlike");
}

#[test]
fn wrapping_line_ends_and_quoted_blocks_do_not_move_the_match() {
    let (sandbox, own) = (with_profile(), fixture("own.md"));
    let rewrapped = own.replace(". ", ".\n").replace('\n', "\r\n");
    let with_quote =
        format!("\u{feff}{rewrapped}\r\n> {}", fixture("assisted.md").replace("\n\n", " "));
    let [moved, plain] = [&with_quote, &own].map(|it| voice_match(&sandbox, it));
    for field in ["/score", "/verdict", "/habits", "/sentences/0/text"] {
        assert_eq!(moved.pointer(field).unwrap(), plain.pointer(field).unwrap());
    }
}

#[test]
fn there_is_no_match_under_80_words_in_another_language_or_without_a_fingerprint() {
    let sandbox = with_profile();
    assert!(voice_match(&sandbox, &"the bread rose. ".repeat(27)[..27 * 16 - 12]).is_null());
    assert!(voice_match(&sandbox, &"the bread rose again. ".repeat(20)).is_object());
    assert!(voice_match(&sandbox, &"Das Brot ist nicht aufgegangen. ".repeat(30)).is_null());
    assert!(
        voice_match(Sandbox::new().write("Voice_Profile.md", "I bake."), &fixture("own.md"))
            .is_null()
    );
}

#[test]
fn german_plain_text_samples_give_a_german_match() {
    let sandbox = Sandbox::new();
    let text = "Ich stehe um vier auf und heize den Ofen an. Dann kommt der Teig dran. ".repeat(8);
    sandbox.write("proben/eins.txt", &text).run(&["profile", "build", "proben"]);
    assert!(voice_match(&sandbox, &text).is_object());
    assert!(voice_match(&sandbox, &fixture("own.md")).is_null());
}

#[test]
fn too_little_text_gets_advice_and_no_verdict() {
    let sandbox = Sandbox::new();
    let built = sandbox
        .run(&["profile", "build", "--format", "json", &format!("{FIXTURES}/samples/oven.md")])
        .json();
    assert_eq!(built["provisional"], true);
    assert!(built["advice"][0].as_str().unwrap().contains("Add more samples"));
    assert_eq!(voice_match(&sandbox, &fixture("assisted.md"))["verdict"], "unsure");
}

#[test]
fn samples_without_prose_write_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("code.md", "```\nls\n```\n");
    for (sample, cause) in [("code.md", "no prose"), ("absent.md", "absent.md")] {
        let built = sandbox.run(&["profile", "build", sample]);
        assert!(built.code == 2 && built.stderr.contains(cause), "{}", built.stderr);
    }
    assert!(!sandbox.path("Voice_Profile.md").exists());
}

#[test]
fn every_marker_quotes_a_sample() {
    let profile = with_profile().read("Voice_Profile.md");
    let markers: Vec<&str> = profile.lines().filter(|line| line.starts_with("- ")).collect();
    assert!(markers.len() >= 6, "{profile}");
    for marker in markers {
        let (quote, file) = marker.split_once(": “").unwrap().1.rsplit_once("” (").unwrap();
        assert!(
            fixture(&format!("samples/{}", file.trim_end_matches(')'))).contains(quote),
            "{marker}"
        );
    }
}

#[test]
fn building_again_keeps_what_the_writer_typed() {
    let sandbox = with_profile();
    let typed = sandbox.read("Voice_Profile.md").replace("### Openers", "I mumble.\n\n### Openers")
        + "No hype.\n";
    sandbox.write("Voice_Profile.md", &typed).write("new.md", fixture("own.md"));
    assert_eq!(sandbox.run(&["profile", "build", "."]).code, 0);
    let profile = sandbox.read("Voice_Profile.md");
    let edited = &typed[..typed.find("<!-- voicegate:end").unwrap()];
    assert!(profile.starts_with(edited) && profile.contains("No hype.\n"), "{profile}");
    assert!(profile.contains(": 1 sample with"), "{profile}");
}

#[test]
fn the_profile_is_found_by_option_by_config_or_above_the_draft() {
    let sandbox = Sandbox::new();
    sandbox
        .write("me/voice-rules.md", "Never say \"folks\".")
        .write("me/posts/a.md", "Hi folks.")
        .write("b.md", "Hi folks.");
    let rules = |arguments: &[&str]| {
        sandbox.run(&[&["check", "--format", "json"], arguments].concat()).rules()
    };
    assert_eq!(rules(&["me/posts/a.md"]), ["voice/profile-ban"]);
    assert_eq!(rules(&["b.md"]), [""; 0]);
    assert_eq!(rules(&["b.md", "--profile", "me"]), ["voice/profile-ban"]);
    sandbox.write("voicegate.toml", "profile = 'me'");
    assert_eq!(rules(&["b.md"]), ["voice/profile-ban"]);
    let missing = sandbox.run(&["check", "b.md", "--profile", "you"]);
    assert!(missing.code == 2 && missing.stderr.contains("no voice profile"), "{}", missing.stderr);
}

#[test]
fn the_profiles_own_files_are_not_held_to_it() {
    let sandbox = with_profile();
    sandbox.write("voice-rules.md", "## Banned\n\n- \"folks\"\n- delve into\n");
    let report = sandbox.run(&["check", "--format", "json"]);
    assert_eq!(report.rules(), [""; 0]);
    assert!(
        report.json()["files"].as_array().unwrap().iter().all(|it| it["voice_match"].is_null())
    );
}

#[test]
fn a_damaged_or_foreign_fingerprint_is_refused_with_the_remedy() {
    let sandbox = with_profile();
    let whole = sandbox.read("voice-fingerprint.json");
    for broken in [
        &whole[..300],
        &whole.replace("\"version\": 1", "\"version\": 9"),
        &whole.replace("\"direction\":\"", "\"direction\":\"00"),
    ] {
        let checked =
            sandbox.write("voice-fingerprint.json", broken).run_with_stdin(&["check", "-"], "Hi.");
        assert!(
            checked.code == 2 && checked.stderr.contains("profile build"),
            "{}",
            checked.stderr
        );
    }
}

#[cfg(unix)]
#[test]
fn a_link_cannot_pass_another_file_off_as_the_profile() {
    let sandbox = Sandbox::new();
    sandbox.write("diary.txt", "Dear diary.").write("a.md", "Hi.");
    std::os::unix::fs::symlink(sandbox.path("diary.txt"), sandbox.path("Voice_Profile.md"))
        .unwrap();
    for arguments in [&["check", "a.md"][..], &["profile", "build", "a.md"]] {
        let refused = sandbox.run(arguments);
        assert!(refused.code == 2 && refused.stderr.contains("links to"), "{}", refused.stderr);
    }
    assert_eq!(sandbox.read("diary.txt"), "Dear diary.");
}

#[test]
fn subtitles_and_an_export_are_samples_and_other_files_are_named() {
    let sandbox = Sandbox::new();
    let cue = |(index, line): (usize, &str)| {
        format!("{}\n00:00:01,000 --> 00:00:02,000\n{line}\n\n", index + 1)
    };
    let talk = fixture("samples/oven.md").replace('\n', " ");
    let rows = ["hire", "market", "prices"].map(|name| {
        format!(
            "2024-01-02;\"{}\"\r\n",
            fixture(&format!("samples/{name}.md")).replace('"', "\"\"")
        )
    });
    sandbox
        .write(
            "me/talk.srt",
            talk.split_inclusive(". ").map(str::trim).enumerate().map(cue).collect::<String>(),
        )
        .write("me/posts.csv", format!("Datum;Beitrag\r\n{}", rows.concat()))
        .write("me/photo.jpg", "JFIF")
        .write("me/empty.md", "");
    let built = sandbox.run(&["profile", "build", "me", "--format", "json"]);
    let report = built.json();
    assert_eq!((built.code, &report["samples"]), (0, &4.into()), "{report}");
    let skipped = report["skipped"].to_string();
    assert!(skipped.contains("photo.jpg") && skipped.contains("empty.md"), "{skipped}");
    assert!(report["advice"].to_string().contains("3 posts from the column “Beitrag”"));
    let profile = sandbox.read("Voice_Profile.md");
    assert!(!profile.contains("00:00") && profile.contains("## Passages of yours"), "{profile}");
}

#[test]
fn captions_without_punctuation_teach_words_and_no_sentence_habits() {
    let sandbox = Sandbox::new();
    for name in ["hire", "market", "oven", "prices", "review", "starter"] {
        let said = fixture(&format!("samples/{name}.md"))
            .to_lowercase()
            .replace(['.', ',', '?', '!', ':'], "");
        let words: Vec<&str> = said.split_whitespace().collect();
        let cues =
            words.chunks(7).map(|it| format!("00:01.000 --> 00:02.000\n{}\n\n", it.join(" ")));
        sandbox.write(&format!("me/{name}.vtt"), format!("WEBVTT\n\n{}", cues.collect::<String>()));
    }
    assert_eq!(sandbox.run(&["profile", "build", "me"]).code, 0);
    let [own, assisted] = ["own.md", "assisted.md"].map(|it| voice_match(&sandbox, &fixture(it)));
    assert!(own["verdict"] != "unlike" && own["score"].as_f64() > assisted["score"].as_f64());
    let said = format!("{own}{assisted}");
    assert!(!said.contains("commas") && !said.contains(" sentences"), "{said}");
}

#[test]
fn a_profile_is_built_in_the_folder_that_the_config_names() {
    let sandbox = Sandbox::new();
    sandbox.write("voicegate.toml", "profile = 'voice'").write("a.md", "We rowed out at dawn.\n");
    let built = sandbox.run(&["profile", "build", "--format", "json", "a.md"]).json();
    assert_eq!(built["files"][0], "voice/Voice_Profile.md");
    assert!(!sandbox.path("Voice_Profile.md").exists());
}

#[test]
fn with_no_samples_an_interview_builds_the_profile() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&["profile", "build"]).code, 2);
    assert!(!sandbox.path("Voice_Profile.md").exists());
    let answers = "I did it myself.\n\n\n\n\nDry.\nfolks, deep dive\nutilize\n";
    assert_eq!(sandbox.run_with_stdin(&["profile", "build"], answers).code, 0);
    assert!(sandbox.read("Voice_Profile.md").contains("### Tone\n\nDry."));
    sandbox.write("a.md", "Folks, we utilize offcuts.");
    assert_eq!(sandbox.run(&["check", "--format", "json", "a.md"]).rules(), ["voice/profile-ban"]);
}

#[test]
fn samples_on_one_topic_do_not_disown_the_writers_text_on_another() {
    let sandbox = Sandbox::new();
    let topic = fixture("samples/oven.md");
    for name in ["hire", "market", "prices", "review", "starter"] {
        let sample = fixture(&format!("samples/{name}.md"));
        sandbox.write(&format!("me/{name}.md"), format!("{sample}\n{topic}\n{topic}"));
    }
    assert_eq!(sandbox.run(&["profile", "build", "me"]).code, 0);
    assert_ne!(voice_match(&sandbox, &fixture("own.md"))["verdict"], "unlike");
}

#[test]
fn of_a_whole_export_only_the_writers_posts_are_samples() {
    let sandbox = Sandbox::new();
    let post = |name: &str| fixture(&format!("samples/{name}.md")).replace(['"', '\n'], " ");
    let private = "Between us, the PRIVATE client never pays on time.";
    sandbox
        .write("me/in/Shares.csv", format!("Date,ShareCommentary\n1,\"{}\"\n", post("oven")))
        .write("me/in/messages.csv", format!("FROM,TO,CONTENT\nTom,Mara,\"{private}\"\n"))
        .write("me/in/Learning.csv", format!("Title,Description\nCourse,\"{private}\"\n"))
        .write("me/inbox/message_1.html", format!("<p>{private}</p>"))
        .write("me/posts/1.html", format!("<p>{}</p>", post("market")));
    let report = sandbox.run(&["profile", "build", "me", "--format", "json"]).json();
    assert_eq!(report["samples"], 2, "{report}");
    for name in ["messages.csv", "Learning.csv", "message_1.html"] {
        assert!(report["skipped"].to_string().contains(name), "{report}");
    }
    assert!(!sandbox.read("Voice_Profile.md").contains("PRIVATE"));
}
