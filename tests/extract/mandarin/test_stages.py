import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spatialkg import Annotation, Document, SpatialGraph
from spatialkg.extract.annotation import Form, Place, Span
from spatialkg.extract.formats.spatialml import from_spatialml, to_spatialml
from spatialkg.extract.mandarin.addresses import split_address
from spatialkg.extract.mandarin.han_names import HanNames


def with_places(tagger, marked):
    """Named places stand in [brackets], and nominal ones in {braces}."""
    text, places = "", []
    for part in re.split(r"(\[.*?\]|\{.*?\})", marked):
        if part[:1] in ("[", "{"):
            form, part = Form.NAM if part[0] == "[" else Form.NOM, part[1:-1]
            places.append(Place(Span(len(text), len(text + part), part), form))
        text += part
    document = Document("a", text)
    return tagger.annotate(document, given=Annotation(document, places=tuple(places)))


def links(annotation):
    names = [place.span.text for place in annotation.places]
    return [f"{names[link.source]} {link.type} {names[link.target]}" for link in annotation.links]


@pytest.mark.parametrize(
    "text", ["她上周从武汉去了德国，又到东京开会。", "她上週從武漢去了德國，又到東京開會。"]
)
def test_both_scripts_are_tagged_and_grounded_without_an_option(tagger, text):
    places = tagger.tag(text).places
    assert [(place.span.start, place.span.end, place.country) for place in places] == [
        (4, 6, "CN"),
        (8, 10, "DE"),
        (13, 15, "JP"),
    ]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[深圳]位于[广东省]。", ["深圳 IN 广东省"]),
        ("[高雄]位於[臺灣]南部。", ["高雄 IN 臺灣"]),
        ("[深圳]和[广州]都在[广东]。", ["深圳 IN 广东", "广州 IN 广东"]),
        ("[里昂]（Lyon）是[法国]的一个城市。", ["里昂 IN 法国"]),
        ("[马赛]在[意大利]。", ["马赛 IN 意大利"]),
        ("[肯尼亚]的首都是[内罗毕]。", ["内罗毕 IN 肯尼亚"]),
        ("[托米河]是一条河，位于[阿穆尔州]。", ["托米河 IN 阿穆尔州"]),
        ("[三江镇]下辖[道学村]、[上云村]。", ["道学村 IN 三江镇", "上云村 IN 三江镇"]),
        ("他参观了[法国]的[巴黎]和[里昂]。", ["巴黎 IN 法国", "里昂 IN 法国"]),
        ("他在[杭州]的一家{医院}工作。", ["医院 IN 杭州"]),
        ("[中国]与[蒙古]和[俄罗斯]接壤。", ["中国 EC 蒙古", "中国 EC 俄罗斯"]),
        ("{营地}位于[肯尼亚]境外。", ["营地 DC 肯尼亚"]),
        ("[广州]，又称[羊城]。", ["广州 EQ 羊城"]),
        ("[巴黎]不在[德国]。", []),
        ("[巴黎]在[德国]吗？", []),
        ("[青岛]曾属于[德国]。", []),
        ("如果[里昂]很远，位于[德国]，我就不去。", []),
        ("[日本]是[中国]的邻近国家。", []),
        ("[巴西]在[法国]赢了比赛。", []),
        ("[北京]很大，他在[上海]。", []),
        ("开往[北京]的[上海]列车晚点了。", []),
    ],
)
def test_links_are_what_the_text_asserts(tagger, marked, expected):
    assert links(with_places(tagger, marked)) == expected


@pytest.mark.parametrize(
    ("marked", "offset"),
    [
        ("{仓库}位于[杭州]以东5公里处。", ("E", 5000, False)),
        ("{仓库}在[杭州]西北方约二十五公里。", ("NW", 25000, False)),
        ("{仓库}距离[杭州]１,２００米。", (None, 1200, False)),
        ("{仓库}在[杭州]附近。", (None, None, True)),
    ],
)
def test_a_direction_or_distance_is_an_rlink_and_no_containment(tagger, marked, offset):
    annotation = with_places(tagger, marked)
    assert [
        (one.source, one.target, one.direction, one.distance_m, one.near) for one in annotation.rlinks
    ] == [(1, 0, *offset)]
    assert annotation.links == ()


def test_a_place_at_a_distance_gets_a_position(tagger):
    depot, town = tagger.tag("仓库位于武汉以东50公里处。").places
    assert depot.lon - town.lon == pytest.approx(0.52, abs=0.02) and depot.uncertainty_m


def test_a_postposition_inside_a_verb_is_a_signal(tagger):
    annotation = tagger.tag("他明天飞往上海。上海位于中国。")
    assert [(signal.span.text, signal.type) for signal in annotation.signals] == [
        ("往", "DIRECTION"),
        ("于", None),
    ]
    assert from_spatialml(to_spatialml(annotation))[0].signals == annotation.signals


def test_an_address_means_its_innermost_place(tagger):
    (place,) = with_places(tagger, "他住在[美国德克萨斯州休斯敦]。").places
    assert (place.type[:3], place.state) == ("PPL", "TX")


def test_an_address_that_the_gazetteer_lacks_is_linked_to_its_known_part(tagger):
    assert links(tagger.tag("他出生于浙江省杭州市青禾岙村。")) == ["浙江省杭州市青禾岙村 IN 浙江省杭州市"]


def test_a_name_is_not_split_at_a_place_that_it_is_only_named_after(tagger):
    (road,) = with_places(tagger, "商店在[南京东路]。").places
    assert [part.text for part in split_address(road.span, HanNames(tagger.gazetteer))] == ["南京东路"]


def test_mandarin_reaches_the_graph(tagger):
    graph = SpatialGraph(tagger=tagger)
    graph.add_text("诊所位于内罗毕。")
    assert "诊所" in str(list(graph.query("SELECT ?l { ?x geo:sfWithin/rdfs:label 'Kenya'; rdfs:label ?l }")))


PARTS = ["北京", "臺灣省", "位于", "的", "医院", "以东", "5", "公里", *"。（），İ㍿😀P \n\r\0\ud800\u0301"]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PARTS)))
def test_spans_match_any_text(tagger, parts):
    text = "他说" * 20 + "".join(parts)
    annotation = tagger.tag(text)
    for span in (*annotation.sentences, *(one.span for one in (*annotation.places, *annotation.signals))):
        assert span.text and span.text == text[span.start : span.end]


def test_a_title_in_latin_letters_is_no_place(tagger):
    places = tagger.tag("音乐剧《西区故事》（West Side Story）曾经在北京上演。").places
    assert [place.span.text for place in places if place.span.text.isascii()] == []
