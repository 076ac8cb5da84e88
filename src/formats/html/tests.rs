use super::{article, markdown};

#[test]
fn an_article_loses_what_its_site_added() {
    let page = "<title>Blog</title><nav><p>Home</nav><h2>Rye</h2><p>It <em>keeps</em> &amp; keeps.<script>a<b</script></p>\
        <ul><li><p>Salt</p></li></ul><div class='subscription-widget-wrap'><div>Subscribe</div>now</div><p hidden>Draft</p>";
    assert_eq!(article(page), "## Rye\n\nIt *keeps* & keeps.\n\n- Salt\n");
}

#[test]
fn a_paste_from_google_docs_keeps_its_form() {
    let span = |css: &str, text: &str| {
        format!(
            r#"<span style="font-weight:400;font-style:normal;{css};white-space:pre-wrap;">{text}</span>"#
        )
    };
    let item = |level, text| {
        format!(r#"<li aria-level="{level}"><p role="presentation">{}</p></li>"#, span("", text))
    };
    let html = [
        r#"<meta charset="utf-8"><b style="font-weight:normal;" id="docs-internal-guid-1"><h2 dir="ltr">"#,
        &span("font-weight:700", "Hook"),
        "</h2><br><p>",
        &span("font-weight:700", "Ines: "),
        &span("", "Rye "),
        &span("text-decoration:line-through", "never "),
        r#"<a href="https://example.org/a(1)">"#,
        &span("text-decoration:underline", "keeps"),
        "</a>",
        &span("", ".<br>"),
        &span("font-style:italic", "[Close on the "),
        &span("font-style:italic;font-weight:700", "crust"),
        &span("font-style:italic", "]"),
        "</p><ol>",
        &item(1, "Mix"),
        "<ul>",
        &item(2, "by hand"),
        "</ul>",
        &item(1, "Wait"),
        r#"</ol></b><br class="Apple-interchange-newline">"#,
    ];
    let expected = "## Hook\n\n**Ines:** Rye ~~never~~ [keeps](https://example.org/a%281%29).  \n\
        *[Close on the **crust**]*\n\n1. Mix\n   - by hand\n2. Wait\n";
    assert_eq!(markdown(&html.concat()), expected);
}

#[test]
fn a_paste_from_word_has_lists_and_no_markup_of_words_own() {
    let item = |level, marker, text| {
        format!(
            "<p class=MsoListParagraph style='text-indent:-.25in;mso-list:\nl0 level{level} lfo1'><![if !supportLists]>\
            <span style='font-family:Symbol'><span style='mso-list:Ignore'>{marker}<span>&nbsp;&nbsp; </span></span></span>\
            <![endif]>{text}<o:p></o:p></p>\n"
        )
    };
    let html = [
        "<html><head><!--[if gte mso 9]><xml><w:View>Normal</w:View></xml><![endif]--><style><!-- p {margin:0} --></style></head>\
        <body><!--StartFragment--><p class=MsoTitle>Rye</p><p class=MsoToc1>Rye 1</p><p class=MsoNormal><o:p>&nbsp;</o:p></p>\
        <p class=MsoNormal>It\nkeeps<span class=msoDel><del> badly</del></span><ins> in <st1:place>Bonn</st1:place></ins>.\
        <a href='#_ftn1'><span>[1]</span></a><span class=MsoCommentReference><a href='#_msocom_1'>[T1]</a></span></p>",
        &item(1, "3.", "Mix"),
        &item(2, "o", "by hand"),
        "<p class=MsoQuote>Not mine.</p><div style='mso-element:footnote'><p><a href='#_ftnref1'>[1]</a> For a week.</p></div>\
        <div style='mso-element:comment-list'><hr><p>Is it true?</p></div><!--EndFragment--></body></html>",
    ];
    let expected = "# Rye\n\nIt keeps in Bonn.[^1]\n\n3. Mix\n   - by hand\n\n> Not mine.\n\n[^1]: For a week.\n";
    assert_eq!(markdown(&html.concat()), expected);
}

#[test]
fn a_paste_loses_no_text_that_was_shown() {
    let html = "<aside>A callout</aside><ul><li>One<ul><li>Two<p>More</ul><li>Three</ul><hr>\
        <pre><code>a  *b*\n  c</code></pre><figure><img src=a><figcaption>A loaf</figcaption></figure>\
        <blockquote><p>One</p><p>Two<br><br>Three</p></blockquote>";
    let expected = "A callout\n\n- One\n  - Two\n\n    More\n- Three\n\n---\n\n```\na  *b*\n  c\n```\n\nA loaf\n\n\
        > One\n>\n> Two\n>\n> Three\n";
    assert_eq!(markdown(html), expected);
}

#[test]
fn a_table_keeps_each_cell_in_its_column() {
    let html = "<table><tr><td colspan=2>Episode 1<tr><td>Visual<td>Audio\
        <tr><td rowspan=2>Oven<td><p>Rye keeps.<p>A | B<tr><td>For a week.</table>";
    let expected = "Episode 1\n\n| Visual | Audio |\n| --- | --- |\n| Oven | Rye keeps.<br>A \\| B |\n|  | For a week. |\n";
    assert_eq!(markdown(html), expected);
    let headless = "<table><tr><td>0:00<td>Rye keeps.<tr><td>0:05<td>Yes.</table>";
    assert!(markdown(headless).starts_with("|  |  |\n| --- | --- |\n| 0:00 |"));
    let layout = "<table><tr><td><img><td><h1>Rye</h1><p>It keeps.</table>";
    assert_eq!(markdown(layout), "# Rye\n\nIt keeps.\n");
}

#[test]
fn only_what_would_hide_words_is_escaped() {
    for (html, expected) in [
        ("[Pause] $5 for a_b @ines, **really**", "[Pause] $5 for a_b @ines, **really**"),
        ("&lt;name&gt; 2*3*4 ~~a `b &amp;lt;", r"\<name> 2\*3\*4 \~\~a \`b \&lt;"),
        ("<strong style='font-weight: var(--bold)'>Rye</strong>", "**Rye**"),
        ("[Ines]: Hello.", r"\[Ines]: Hello."),
        (
            "Rye &lt;!-- voicegate-disable-line --&gt; &lt;!--",
            r"Rye <!-- voicegate-disable-line --> \<!--",
        ),
        (
            "<b>Ines:</b>Hello <b>5*</b> un<i>like</i>ly a<b>(b)</b>",
            r"**Ines**:Hello **5\*** un*like*ly a(b)",
        ),
    ] {
        assert_eq!(markdown(html).trim_end(), expected);
    }
}

#[test]
fn deep_nesting_loses_no_words() {
    let html = "<div><table><td>".repeat(5000) + "Rye keeps.";
    assert_eq!(markdown(&html), "Rye keeps.\n");
}
