import pytest

from tests.support.html import blocks, markdown, texts


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("10<sup>6</sup> cycles", "10^6 cycles"),
        ("5 × 10<sup>−3</sup>", "5 × 10^−3"),
        ("80 m<sup>2</sup>", "80 m^2"),
        ("2<sup>n+1</sup>", "2^(n+1)"),
        ("the 3<sup>rd</sup> of May", "the 3rd of May"),
        ("Acme<sup>®</sup>", "Acme®"),
        ("rose by 14<sup><a href='#n2'>2</a></sup>", "rose by 14[2]"),
        ("in 2023<sup>1</sup>", "in 2023[1]"),
        ("costs $40<sup>3</sup>", "costs $40[3]"),
        ("free delivery<sup>1</sup>", "free delivery[1]"),
        ("2<sup>1</sup>/<sub>2</sub> cups", "2 1/2 cups"),
        ("H<sub>2</sub>O, x<sub>i</sub>, 101<sub>2</sub>", "H2O, x_i, 101_2"),
        ("$<b>19</b><sup>99</sup>", "$19.99"),
        ("<sup>$</sup>19<sup>.99</sup>", "$19.99"),
        ("$19.<sup>99</sup>", "$19.99"),
        ("<span class=whole>£7</span> <span class=price-cents>50</span>", "£7.50"),
        ("<span class=a>$19</span><span class=b>99</span>", "$19.99"),
        ("1<b>2</b>,<i>500</i> tonnes", "12,500 tonnes"),
        ("<span>1</span><span>,299</span>", "1,299"),
        ("<span class=stars>4.5</span><span class=count>120</span>", "4.5 120"),
        ("<span>Weight</span><span>2 kg</span>", "Weight 2 kg"),
        ("<span class=drop>W</span><span class=rest>ater</span>", "Water"),
        ("<del>£90</del><ins>£70</ins>", "~~£90~~ £70"),
        ("<span class=old-price>£90</span> £70", "~~£90~~ £70"),
        ("<span class=sr-only>$5.20</span><span aria-hidden=true>$5<i>20</i></span>", "$5.20"),
        ("<math><mn>1</mn><mfrac><mn>2</mn><mn>7</mn></mfrac></math>", "1 2/7"),
        ("<math><msqrt><mi>x</mi><mo>+</mo><mn>1</mn></msqrt></math>", "√(x+1)"),
        ("“It’s”&nbsp;co&shy;op\u200b <code>“x”</code>", '"It\'s" coop “x”'),
        ("a\x1b[31m&#7;b\ud800", "a[31mb"),
        ("<ruby>東<rt>ひがし</rt></ruby>口", "東口"),
    ],
)
def test_values_survive(html, text):
    assert texts(f"<p>{html}</p>") == [text]


def test_a_style_sheet_can_strike_out_a_price():
    head = "<style>.p1 { text-decoration: line-through }</style>"
    assert texts("<p><span class=p1>£90</span> £70</p>", head) == ["~~£90~~ £70"]


def test_links_emphasis_and_code_are_only_in_the_markdown():
    [block] = blocks("<p>See <a href='../a (1).html#x'> <b>this</b> </a>and <code>a`b_</code>.</p>")
    assert block.text == "See this and a`b_."
    assert block.linked == "See [**this**](https://shop.test/a%20%281%29.html#x) and `` a`b_ ``."


def test_code_keeps_its_spaces_and_language_and_loses_its_gutter():
    html = (
        "<div class=highlight-python><pre><span class=linenos>1</span>if a:\n"
        "<span class=linenos>2</span>    b = '```'<button>Copy</button></pre></div>"
    )
    assert texts(html) == ["````python\nif a:\n    b = '```'\n````"]


def test_code_set_as_a_box_a_line_keeps_its_lines():
    assert texts("<pre><div>a = 1</div><div>  b = 2</div></pre>") == ["```\na = 1\n  b = 2\n```"]


def test_code_beside_a_column_of_numbers_is_not_a_table():
    html = "<table><tr><td class=linenos><pre>1\n2</pre><td><pre>a\nb</pre></table>"
    assert texts(html) == ["```\na\nb\n```"]


def test_an_image_is_its_alt_text_unless_it_is_decoration():
    html = "<img src=a.png alt='Sales doubled in May'><img src=b.png alt=''><img alt=IMG_0042.jpg>"
    assert markdown(html) == "![Sales doubled in May](https://shop.test/guide/a.png)"


def test_a_cross_before_an_item_is_kept():
    html = "<ul><li><i class='fa fa-check'></i>Email<li><i class='fa fa-times'></i>Phone</ul>"
    assert texts(html) == ["- Email", "- ✗ Phone"]


def test_code_spans_that_touch_or_break_are_valid_markdown():
    assert markdown("<code>a</code><code>b</code> <code>c<br>d</code>") == "`ab` `c`  \n`d`"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<div><span>2023</span><span>450</span></div>", "2023 450"),
        (
            "<div><span class=m>Mar 9, 2026</span><span class=m>40 mins</span></div>",
            "Mar 9, 2026 40 mins",
        ),
        ("<p><span class=k>ISBN-10</span><span class=v><!---->0544</span>", "ISBN-10 0544"),
        ("<p>Item 1<span class=d-block>200 g</span>", "Item 1 200 g"),
        ("<p>1<span class=frac>1/2</span> cups", "1 1/2 cups"),
        ("<p>$1<small>99</small> or $19<span class=decimal>99</span>", "$1.99 or $19.99"),
        ("<p><span class=c1>20</span><span class=c2>24</span>", "2024"),
        ("<p><span class=c1>Ref</span><span class=c2>unds</span>", "Refunds"),
        ("<p><span class=c1>$10</span><span class=c2>00</span>", "$1000"),
        ("<p><span style='color:red'>1</span><span class=SpellE>5</span> days", "15 days"),
        ("<div><span class=digit>4</span><span class=digit>2</span></div>", "42"),
        ("<div>The fee is <div style='display:inline'>12</div> euros</div>", "The fee is 12 euros"),
    ],
)
def test_texts_that_touch_are_joined_only_if_they_are_one(html, text):
    assert texts(html) == [text]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("10<span style='vertical-align:super'>6</span>", "10^6"),
        ("10<span class=superscript>6</span>", "10^6"),
        ("10<span class=exp><sup>6</sup></span>", "10^6"),
        ("<style>.c5{vertical-align:super}</style>10<span class=c5>6</span>", "10^6"),
        ("<style>p .was{text-decoration:line-through}</style><u class=was>£9</u> £7", "~~£9~~ £7"),
        ("1024<sup>3</sup> bytes", "1024^3 bytes"),
        ("5 miles<sup>2</sup>, 2 t year<sup>-1</sup>", "5 miles^2, 2 t year^-1"),
        ("2<sup>10<sup>2</sup></sup>", "2^(10^2)"),
        ("19€<sup>99</sup>", "19€99"),
        ("14<a href='#fn2'>2</a> and 15<a href='#n'><sup>3</sup></a>", "14[2] and 15[3]"),
        ("<math><msqrt><mn>2</mn></msqrt><mn>3</mn></math>", "√2 3"),
        ("So <script type='math/tex'>E=mc^2</script>", "So E=mc^2"),
        ("<span style='font-size:0'>9</span>12", "12"),
        ("<span class=counter data-count=1500>0</span>+ clients", "1500+ clients"),
        ("<span class=count data-count=7>12</span> left", "12 left"),
        ("Limit <input readonly value=250> kg <input value=Search>", "Limit 250 kg"),
        ("<svg><title>Chart</title><text>2023</text><text>41%</text></svg>", "2023 · 41%"),
        ("Rated <span class=stars aria-label='4.5 out of 5'></span>", "Rated 4.5 out of 5"),
    ],
)
def test_values_set_by_styles_scripts_and_fields_survive(html, text):
    assert texts(f"<p>{html}</p>") == [text]


def test_code_keeps_its_exponents_and_not_its_hidden_text():
    html = "<pre>10<sup>6</sup><span style='display:none'>; rm x</span></pre>"
    assert texts(html) == ["```\n10^6\n```"]
