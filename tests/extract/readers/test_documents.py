import io
import sys
import zipfile
from email.message import EmailMessage
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[3] / "examples/input"


def zones(document):
    return [(zone.kind, document.text[zone.start : zone.end]) for zone in document.zones]


def test_markdown_loses_its_markup_and_its_code(read_file):
    [reading] = read_file(
        "a.md",
        "---\ndate: 3 May 2021\n---\n# Floods\n\n"
        "Roads to [**Ahero**](http://example.org/Paris) &amp;\nKisumu.\n\n"
        "```\nLondon\n```\n\n- Homa Bay\n\n|a|b|\n|-|-|\n|Jinja|2|\n\n<p>In <i>Gulu</i>.</p>\n",
    )
    assert (
        reading.document.text
        == "Floods\n\nRoads to Ahero &\nKisumu.\n\nHoma Bay\n\na | b\n\nJinja | 2\n\nIn Gulu."
    )
    assert (reading.document.date, zones(reading.document)) == ("2021-05-03", [("title", "Floods")])


def test_a_page_gives_its_story_date_and_address(read_file):
    [reading] = read_file("a.html", (EXAMPLES / "page.html").read_bytes())
    assert reading.document.text.split("\n\n") == [
        "Ferry returns to the lake",
        "KISUMU, Kenya - A ferry sailed to Jinja on Sunday.",
        "The café on the pier has opened again.",
    ]
    assert (reading.document.date, reading.document.url) == (
        "2021-05-23T09:30:00+03:00",
        "https://example.org/ferry",
    )


def test_a_long_page_loses_lists_of_links_that_nothing_marks_as_such(read_file):
    story = [
        f"On day {n} the ferry left Kisumu early, and reached the far shore of the lake by dusk."
        for n in range(20)
    ]
    links = "".join(f'<li><a href="/{n}">Weather in Oslo, part {n}</a></li>' for n in range(9))
    body = "".join(f"<p>{paragraph}</p>" for paragraph in story)
    page = f'<body class="has-sidebar"><div><ul>{links}</ul></div>'
    page += f"<h1>Ferry</h1><div>{body}</div><div><ul>{links}</ul></div>"
    assert read_file("a.html", page)[0].document.text.split("\n\n") == ["Ferry", *story]


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("", ""),
        ("Lomé<br>Togo<script>Paris</script>", "Lomé\nTogo"),
        ('<meta charset="iso-8859-1"><p>Lomé — Togo'.encode("cp1252"), "Lomé — Togo"),
        ("<p>Lomé <span hidden>Paris</span>is\n   here", "Lomé is here"),
        ("<font>" * 400 + "Lomé", "Lomé"),
        ("<div><a>Paris</a> | <a>Rome</a></div><p><a>Lomé</a> is in <a>Togo</a>", "Lomé is in Togo"),
    ],
    ids=range(6),
)
def test_small_and_untidy_pages_are_read(read_file, page, text):
    assert read_file("a.html", page)[0].document.text == text


@pytest.mark.parametrize(
    ("markup", "date"),
    [
        ('<script type="application/ld+json">{"datePublished": "2021-05-03"}</script>', "2021-05-03"),
        ('<meta name="DC.date.issued" content="May 2021">', "2021-05"),
        ('<article><time datetime="2021-05-03">Monday</time></article>', "2021-05-03"),
        ("<p>The town was founded on 3 May 1901.</p><footer>© 2021</footer>", None),
    ],
)
def test_a_pages_date_comes_only_from_its_metadata(read_file, markup, date):
    assert read_file("a.html", markup)[0].document.date == date


def test_mail_is_decoded_and_zoned_without_its_attachments(read_file):
    message = EmailMessage()
    message["From"], message["Subject"], message["Date"] = (
        "a@example.org",
        "Lomé",
        "Mon, 03 May 2021 09:30:00 +0300",
    )
    message.set_content("<p>Cases in <b>Lomé</b>.</p>", subtype="html", charset="latin-1", cte="base64")
    message.add_attachment("Paris", filename="a.txt")
    document = read_file("a.eml", message.as_bytes())[0].document
    assert (document.text.split("\n\n")[1:], document.date) == (
        ["Lomé", "Cases in Lomé."],
        "2021-05-03T09:30:00+03:00",
    )
    assert [kind for kind, _ in zones(document)] == ["header", "title"]


def conllu(*rows):
    return "".join(
        row + "\n" if row[:1] in "#" else "{}\t{}\t_\tX\t_\t_\t{}\tdep\t_\t{}\n".format(*row.split())
        for row in rows
    )


def test_conllu_gives_documents_with_trees_and_offsets(read_file):
    content = conllu(
        *(
            "# newdoc id = a",
            "1-2 Kenya's _ _",
            "1 Kenya 3 _",
            "2 's 1 _",
            "3 port 0 SpaceAfter=No",
            "3.1 x _ _",
            "4 . 3 _",
            "",
        ),
        *("# newpar", "1-2 du _ _", "1 de 3 _", "2 le 3 _", "3 Togo 0 _", ""),
        *("# newdoc id = b", "1 A 2 _", "2 B 1 _", ""),
        *("# newdoc", "1 Rome 0 _"),
    )
    first, error, last = read_file("a.conllu", content)
    text = first.document.text
    assert (first.document.id, text, last.document.id) == ("a", "Kenya's port.\n\ndu Togo", "3")
    words = [
        (text[word.start : word.end], word.head) for sentence in first.sentences for word in sentence.words
    ]
    assert words == [("Kenya", 2), ("'s", 0), ("port", -1), (".", 2), ("du", 2), ("du", 2), ("Togo", -1)]
    assert error == "a.conllu:15: the heads of this sentence do not form one tree"


def pdf(content):
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        f"4 0 obj<</Length {len(content)}>>stream\n{content}\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%EOF"
    )


def test_a_pdf_gives_its_text_with_broken_words_joined(read_file):
    [reading] = read_file(
        "a.pdf", pdf("BT /F 12 Tf 50 700 Td (The clinic is in Ki-) Tj 0 -14 Td (sumu.) Tj ET")
    )
    assert reading.document.text == "The clinic is in Kisumu."


def test_a_word_file_gives_headings_paragraphs_and_cells(read_file):
    import docx

    document = docx.Document()
    document.add_heading("Floods")
    document.add_paragraph("In ").add_run("Kisumu.").bold = True
    document.add_table(1, 1).cell(0, 0).text = "Ahero"
    document.save(data := io.BytesIO())
    [reading] = read_file("a.docx", data.getvalue())
    assert (reading.document.text, zones(reading.document)) == (
        "Floods\n\nIn Kisumu.\n\nAhero",
        [("title", "Floods")],
    )


def test_a_word_file_that_unpacks_past_the_limit_is_refused(read_file):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", b" " * 100_000_001)
    assert "at most 100,000,000 bytes of XML" in read_file("a.docx", data.getvalue())[0]


def test_a_missing_extra_is_one_documents_error(read_file, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    assert "needs the extra 'office'" in read_file("a.pdf", pdf(""))[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf(""), "run OCR"),
        ("a.xml", "<rss/>", "not SpatialML, TEI or ISO-Space: its root is <rss>"),
        ("a.ttl", "", "claims, and no text"),
        ("a.conllu", "1 Rome _", "expected 10 columns"),
        ("a.html", "<div>" * 5000 + "Rome", "cannot be read to its end"),
        ("a.html", '<meta charset="klingon">', "unknown encoding"),
    ],
    ids=range(6),
)
def test_the_cause_is_named(read_file, name, content, cause):
    [error] = read_file(name, content)
    assert error.startswith(name) and cause in error


@pytest.mark.parametrize(
    "extension", ["txt", "md", "html", "jsonl", "json", "csv", "eml", "xml", "conllu", "pdf", "docx"]
)
def test_a_binary_file_is_one_error_under_any_name(read_file, extension):
    [error] = read_file(f"a.{extension}", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9)
    assert error.startswith(f"a.{extension}")
