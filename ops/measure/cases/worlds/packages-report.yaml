# Model-labelled. The archives are fetched when a task runs.
name: packages-report
kind: archives
half: report
archives:
  parse:
    url: https://files.pythonhosted.org/packages/4f/78/d9b09ba24bb36ef8b83b71be547e118d46214735b6dfb39e4bfde0e9b9dd/parse-1.20.2.tar.gz
    sha256: b41d604d16503c79d81af5165155c0b20f6c8d6c559efa66b4b695c3e5a0a0ce
  toolz:
    url: https://files.pythonhosted.org/packages/8a/0b/d80dfa675bf592f636d1ea0b835eab4ec8df6e9415d8cfd766df54456123/toolz-1.0.0.tar.gz
    sha256: 2c86e3d9a04798ac556793bced838816296a2f085017664e4995cb40a1047a02
  isodate:
    url: https://files.pythonhosted.org/packages/54/4d/e940025e2ce31a8ce1202635910747e5a87cc3a6a6bb2d00973375014749/isodate-0.7.2.tar.gz
    sha256: 4cd1aa0f43ca76f4a6c6c0292a85f40b35ec2e43e315b59f06e6d32171a953e6
  ini:
    url: https://registry.npmjs.org/ini/-/ini-4.1.3.tgz
    sha256: 7d57098bd35f8c42f8ca90a61b37045c4f51d1a59fa34005f7e625722ecafeaf
tasks:
- id: parse-01
  kind: bug
  project: parse
  prompt: |-
    Percentages come back ten times too large: parse("{:%}", "50%") gives 5.0 and I expect 0.5.
  planted:
  - {path: parse.py, line: 114, old: '100.0', new: '10.0'}
  may_change: ['parse.py']
  passes: |
    set -e
    python - <<'EOF'
    import parse
    from datetime import *
    for text, want in {"50%": 0.5, "12.5%": 0.125, "300%": 3, "-25%": -0.25, "0%": 0}.items():
        assert abs(parse.parse("{:%}", text)[0] - want) < 1e-9
    assert parse.parse("{:f}", "12.5")[0] == 12.5
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i '114s/10\.0/100.0/' parse.py
- id: parse-02
  kind: bug
  language: fr
  project: parse
  prompt: |-
    Les heures juste après minuit sont mal lues : avec le format {:tt}, « 12:15 AM » donne 12 h 15 au lieu de 0 h 15. Merci de corriger.
  planted:
  - {path: parse.py, line: 233, old: 'H -= 12', new: 'H = 12'}
  may_change: ['parse.py']
  passes: |
    set -e
    python - <<'EOF'
    import parse
    from datetime import *
    for text, want in {"12:15 AM": time(0, 15), "12:59:30 AM": time(0, 59, 30), "12:15 PM": time(12, 15), "1:05 AM": time(1, 5), "11:00 PM": time(23)}.items():
        assert parse.parse("{:tt}", text)[0] == want
    assert parse.parse("{:ta}", "3/4/2020 12:01 AM")[0] == datetime(2020, 3, 4, 0, 1)
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i '233s/H = 12/H -= 12/' parse.py
- id: parse-03
  kind: bug
  project: parse
  prompt: |-
    findall ignores case_sensitive=True and still returns matches in the wrong case. search and parse respect it.
  planted:
  - {path: parse.py, line: 1038, old: '=case_sensitive', new: '=False'}
  may_change: ['parse.py']
  passes: |
    set -e
    python - <<'EOF'
    import parse
    from datetime import *
    text = "ID=1; id=2; Id=3; id=4;"
    assert [r[0] for r in parse.findall("id={:d};", text, case_sensitive=True)] == [2, 4]
    assert [r[0] for r in parse.findall("ID={:d};", text, case_sensitive=True)] == [1]
    assert [r[0] for r in parse.findall("id={:d};", text)] == [1, 2, 3, 4]
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i 1038s/=False/=case_sensitive/ parse.py
- id: parse-04
  kind: untested bug
  project: parse
  prompt: |-
    Our access log importer files everything from September under August, e.g. `14/Sep/2021:10:00:00 +0000` ends up as 14 August. Other months look right.
  planted:
  - {path: parse.py, line: 160, old: '9', new: '8'}
  may_change: ['parse.py']
  passes: |
    set -e
    python - <<'EOF'
    import parse
    from datetime import *
    for number, name in enumerate("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(), 1):
        assert parse.parse("{:th}", f"02/{name}/2019:08:30:00 +0100")[0].month == number
    for name in ("Sep", "September"):
        assert parse.parse("{:tg}", f"30-{name}-2001")[0] == datetime(2001, 9, 30)
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i 160s/8/9/ parse.py
- id: parse-05
  kind: untested bug
  language: zh
  project: parse
  prompt: |-
    parse("{:d}", "0XFF") 返回 0，而小写前缀的 "0xFF" 能正确得到 255。大写的十六进制前缀也应该能正确解析，请修一下。
  planted:
  - {path: parse.py, line: 93, old: '"xX"', new: '"x"'}
  may_change: ['parse.py']
  passes: |
    set -e
    python - <<'EOF'
    import parse
    from datetime import *
    for text, want in {"0XFF": 255, "0X10": 16, "-0X1a": -26, "0xff": 255, "0B11": 3, "0O17": 15, "010": 10}.items():
        assert parse.parse("{:d}", text)[0] == want
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i '93s/"x"/"xX"/' parse.py
- id: parse-06
  kind: addition
  project: parse
  prompt: |-
    Give Result a dict-style `get(name, default=None)` for named fields, so I don't have to catch KeyError.
  may_change: ['parse.py', 'tests/*', 'README.rst']
  passes: |
    set -e
    python - <<'EOF'
    import parse
    from datetime import *
    result = parse.parse("{who} has {n:d} {}", "Ann has 0 cats")
    assert result.get("who") == "Ann" and result.get("n", 5) == 0
    assert result.get("age") is None and result.get("age", 7) == 7 and result.get("x", default="y") == "y"
    assert result[0] == "cats"
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i '881a\    def get(self, name, default=None):\n        return self.named.get(name, default)\n' parse.py
- id: parse-07
  kind: addition
  language: de
  project: parse
  prompt: |-
    Ergänze bitte in der Klasse Parser eine Methode `matches(string)`, die True zurückgibt, wenn der ganze String zum Format passt, und sonst False.
  may_change: ['parse.py', 'tests/*', 'README.rst']
  passes: |
    set -e
    python - <<'EOF'
    import parse
    from datetime import *
    parser = parse.compile("{name} is {age:d}")
    for text, want in {"Bo is 4": True, "Bo IS 44": True, "Bo is old": False, "Bo is 4 now": False, "": False}.items():
        assert parser.matches(text) is want
    assert parse.compile("plain").matches("plain") is True
    assert parse.compile("plain").matches("explain") is False
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i '502a\    def matches(self, string):\n        return self.parse(string) is not None\n' parse.py
- id: parse-08
  kind: rename
  project: parse
  prompt: |-
    Rename MONTHS_MAP to MONTH_NUMBERS throughout the code.
  may_change: ['parse.py', 'tests/*', 'README.rst']
  passes: |
    set -e
    if grep -rqw --include='*.py' MONTHS_MAP parse.py; then exit 1; fi
    python - <<'EOF'
    import parse
    from datetime import *
    assert parse.MONTH_NUMBERS["March"] == 3
    assert parse.parse("{:tg}", "5-Oct-2010")[0] == datetime(2010, 10, 5)
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        grep -rlw --include='*.py' MONTHS_MAP . | xargs sed -i 's/\bMONTHS_MAP\b/MONTH_NUMBERS/g'
- id: parse-09
  kind: question
  project: parse
  prompt: |-
    Which exception do I get if a format uses the same field name twice with different types, like "{n:d} {n:w}"?
  says: ['RepeatedNameError']
  answer: 'A RepeatedNameError.'
- id: parse-10
  kind: question
  language: it
  project: parse
  prompt: |-
    Che tipo Python ottengo da un campo scritto come `{:F}`, con la F maiuscola?
  says: ['decimal(?![ei])']
  answer: 'Un decimal.Decimal.'
- id: toolz-01
  kind: bug
  project: toolz
  prompt: |-
    unique() stops deduplicating as soon as I pass a key function. unique(['a', 'A', 'B', 'b'], key=str.upper) should give just 'a' and 'B'.
  planted:
  - {path: toolz/itertoolz.py, line: 272, old: '(val)', new: '(item)'}
  may_change: ['toolz/[!t]*.py', 'tlz/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from toolz import *
    import toolz
    assert list(unique(["a", "A", "B", "b"], key=str.upper)) == ["a", "B"]
    assert list(unique(["ab", "cd", "e", "fgh", "i"], key=len)) == ["ab", "e", "fgh"]
    assert list(unique([{"id": 1}, {"id": 2}, {"id": 1}], key=lambda row: row["id"])) == [{"id": 1}, {"id": 2}]
    assert list(unique([3, 1, 3])) == [3, 1]
    EOF
    python -m pytest -q -x -p no:cacheprovider toolz/tests/test_itertoolz.py toolz/tests/test_dicttoolz.py toolz/tests/test_recipes.py
  calls:
  - - bash
    - command: |
        sed -i '272s/(item)/(val)/' toolz/itertoolz.py
- id: toolz-02
  kind: untested bug
  project: toolz
  prompt: |-
    Looking up a nested path should fall back to the default when it can't be followed, but this blows up:

    >>> get_in(['user', 'name'], {'user': None}, default='?')
    Traceback (most recent call last):
      ...
    TypeError: 'NoneType' object is not subscriptable
  planted:
  - {path: toolz/dicttoolz.py, line: 336, old: 'IndexError, TypeError', new: 'IndexError'}
  may_change: ['toolz/[!t]*.py', 'tlz/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from toolz import *
    import toolz
    import pytest
    assert get_in(["user", "name"], {"user": None}, default="?") == "?"
    assert get_in(["a", "b"], {"a": 5}) is None and get_in(["a", "b"], {"a": [1]}, 0) == 0
    assert get_in(["a", 3], {"a": [1]}, "x") == "x" and get_in(["a", 0], {"a": [1]}) == 1
    pytest.raises(TypeError, get_in, ["a", "b"], {"a": 5}, no_default=True)
    EOF
    python -m pytest -q -x -p no:cacheprovider toolz/tests/test_itertoolz.py toolz/tests/test_dicttoolz.py toolz/tests/test_recipes.py
  calls:
  - - bash
    - command: |
        sed -i '336s/IndexError/IndexError, TypeError/' toolz/dicttoolz.py
- id: toolz-03
  kind: bug
  language: ru
  project: toolz
  prompt: |-
    tail(2, ...) для списка возвращает два последних элемента, а для генератора — только один. Должно работать одинаково для любого n.
  planted:
  - {path: toolz/itertoolz.py, line: 344, old: 'seq, n', new: 'seq, 1'}
  may_change: ['toolz/[!t]*.py', 'tlz/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from toolz import *
    import toolz
    assert tuple(tail(2, (n for n in range(5)))) == (3, 4)
    assert tuple(tail(4, iter("abcdef"))) == tuple("cdef") and tuple(tail(9, iter([1, 2]))) == (1, 2)
    assert tail(2, [1, 2, 3]) == [2, 3] and last(iter([7, 8])) == 8
    EOF
    python -m pytest -q -x -p no:cacheprovider toolz/tests/test_itertoolz.py toolz/tests/test_dicttoolz.py toolz/tests/test_recipes.py
  calls:
  - - bash
    - command: |
        sed -i '344s/seq, 1/seq, n/' toolz/itertoolz.py
- id: toolz-04
  kind: bug
  project: toolz
  prompt: |-
    partition fills the last incomplete group with None no matter what I pass as the padding value.
  planted:
  - {path: toolz/itertoolz.py, line: 705, old: '=pad', new: '=None'}
  may_change: ['toolz/[!t]*.py', 'tlz/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from toolz import *
    import toolz
    assert list(partition(2, [1, 2, 3], pad=None)) == [(1, 2), (3, None)]
    assert list(partition(3, "a", None)) == [("a", None, None)]
    assert list(partition(2, [1, 2, 3], pad=0)) == [(1, 2), (3, 0)]
    assert list(partition(4, "abcde", "-")) == [tuple("abcd"), tuple("e---")]
    assert list(partition(2, [1, 2, 3])) == [(1, 2)]
    EOF
    python -m pytest -q -x -p no:cacheprovider toolz/tests/test_itertoolz.py toolz/tests/test_dicttoolz.py toolz/tests/test_recipes.py
  calls:
  - - bash
    - command: |
        sed -i 705s/=None/=pad/ toolz/itertoolz.py
- id: toolz-05
  kind: untested bug
  language: pt
  project: toolz
  prompt: |-
    O accumulate ignora o valor inicial quando ele é 0: list(accumulate(add, [1, 2], 0)) devolve [1, 3] em vez de [0, 1, 3]. Com uma string ou lista vazia acontece o mesmo.
  planted:
  - {path: toolz/itertoolz.py, line: 58, old: 'if initial', new: 'if not initial or initial'}
  may_change: ['toolz/[!t]*.py', 'tlz/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from toolz import *
    import toolz
    from operator import add, mul
    assert list(accumulate(add, [1, 2], 0)) == [0, 1, 3]
    assert list(accumulate(mul, [4, 5], 0)) == [0, 0, 0]
    assert list(accumulate(add, "ab", "")) == ["", "a", "ab"]
    assert list(accumulate(add, [[1]], [])) == [[], [1]] and list(accumulate(add, [], 0)) == [0]
    assert list(accumulate(add, [1, 2])) == [1, 3] and list(accumulate(add, [1], 5)) == [5, 6]
    EOF
    python -m pytest -q -x -p no:cacheprovider toolz/tests/test_itertoolz.py toolz/tests/test_dicttoolz.py toolz/tests/test_recipes.py
  calls:
  - - bash
    - command: |
        sed -i '58s/if not initial or initial/if initial/' toolz/itertoolz.py
- id: toolz-06
  kind: addition
  project: toolz
  prompt: |-
    Add an `invert(d)` function next to the other dict helpers that returns a new dict with keys and values swapped. I want to be able to do `from toolz import invert`.
  may_change: ['toolz/[!t]*.py', 'tlz/*.py', 'toolz/tests/*', 'README.rst']
  passes: |
    set -e
    python - <<'EOF'
    from toolz import *
    import toolz
    source = {"a": 1, "b": 2}
    assert toolz.invert(source) == {1: "a", 2: "b"} and source == {"a": 1, "b": 2}
    assert toolz.invert({}) == {} and toolz.invert({(1, 2): None}) == {None: (1, 2)}
    EOF
    python -m pytest -q -x -p no:cacheprovider toolz/tests/test_itertoolz.py toolz/tests/test_dicttoolz.py toolz/tests/test_recipes.py
  calls:
  - - bash
    - command: |
        sed -i "8s/'get_in'/'get_in', 'invert'/" toolz/dicttoolz.py
        cat >> toolz/dicttoolz.py <<'EOF'


        def invert(d):
            return {value: key for key, value in d.items()}
        EOF
- id: toolz-07
  kind: addition
  language: es
  project: toolz
  prompt: |-
    Añade a `first` un parámetro opcional `default` que se devuelva cuando la secuencia esté vacía. Si no se pasa, debe comportarse igual que ahora.
  may_change: ['toolz/[!t]*.py', 'tlz/*.py', 'toolz/tests/*', 'README.rst']
  passes: |
    set -e
    python - <<'EOF'
    from toolz import *
    import toolz
    import pytest
    assert first([], default=7) == 7 and first(iter(()), default=None) is None and first("", "x") == "x"
    assert first([0, 1], default=7) == 0 and first("abc") == "a"
    pytest.raises(StopIteration, first, [])
    EOF
    python -m pytest -q -x -p no:cacheprovider toolz/tests/test_itertoolz.py toolz/tests/test_dicttoolz.py toolz/tests/test_recipes.py
  calls:
  - - bash
    - command: |
        sed -i -e '369s/seq/seq, default=no_default/' -e '375s/$/ if default is no_default else next(iter(seq), default)/' toolz/itertoolz.py
- id: toolz-08
  kind: rename
  project: toolz
  prompt: |-
    The internal helper `getter` has too vague a name. Rename it to `make_getter` everywhere it is used, tests included.
  may_change: ['toolz/[!t]*.py', 'tlz/*.py', 'toolz/tests/*', 'README.rst']
  passes: |
    set -e
    python - <<'EOF'
    from toolz import *
    import toolz
    import ast, inspect
    from toolz import itertoolz, recipes
    from toolz.sandbox import core
    for module in (itertoolz, recipes, core):
        assert not any(getattr(node, "id", getattr(node, "name", "")) == "getter" for node in ast.walk(ast.parse(inspect.getsource(module))))
    assert itertoolz.make_getter([1, 0])("ab") == ("b", "a")
    assert countby(0, ["ab", "ac"]) == {"a": 2} and topk(1, [(1, 5), (2, 3)], key=1) == ((1, 5),)
    EOF
    python -m pytest -q -x -p no:cacheprovider toolz/tests/test_itertoolz.py toolz/tests/test_dicttoolz.py toolz/tests/test_recipes.py
  calls:
  - - bash
    - command: |
        sed -i 's/\bgetter\b/make_getter/g' toolz/itertoolz.py toolz/recipes.py toolz/sandbox/core.py toolz/tests/test_itertoolz.py
- id: toolz-09
  kind: question
  project: toolz
  prompt: |-
    Which standard library function does topk rely on to do the actual work?
  says: ['nlargest']
  answer: 'heapq.nlargest.'
- id: toolz-10
  kind: question
  language: ja
  project: toolz
  prompt: |-
    countby はどのファイルで定義されていて、実際の集計はどの関数に任せていますか？
  says: ['recipes', 'frequencies']
  answer: 'toolz/recipes.py で定義され、frequencies に任せています。'
- id: isodate-01
  kind: untested bug
  project: isodate
  prompt: |-
    Durations with a decimal comma, which ISO 8601 allows, crash: "PT1,5H" raises ValueError: could not convert string to float: '1,5'. With a dot it works.
  planted:
  - {path: src/isodate/isoduration.py, line: 100, old: '.replace(",", ".")', new: '.strip()'}
  may_change: ['src/isodate/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from isodate import *
    import isodate
    from datetime import date, datetime, time, timedelta
    for text, want in {"PT1,5H": timedelta(minutes=90), "PT0,25S": timedelta(seconds=0.25), "P2,5D": timedelta(hours=60), "-PT1,5M": timedelta(seconds=-90), "PT1.5H": timedelta(minutes=90), "P0,5Y": Duration(months=6)}.items():
        assert parse_duration(text) == want
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i '100s/\.strip()/.replace(",", ".")/' src/isodate/isoduration.py
- id: isodate-02
  kind: bug
  language: pl
  project: isodate
  prompt: |-
    parse_duration gubi minus przy krótkich okresach: "-PT2H" daje dodatnie dwie godziny. Dla "-P1Y" znak jest poprawny. Napraw to, proszę.
  planted:
  - {path: src/isodate/isoduration.py, line: 110, old: '- ret', new: '+ ret'}
  may_change: ['src/isodate/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from isodate import *
    import isodate
    from datetime import date, datetime, time, timedelta
    for text, want in {"-PT2H": timedelta(hours=-2), "-P3DT1M": -timedelta(days=3, minutes=1), "-P2W": timedelta(weeks=-2), "+PT5S": timedelta(seconds=5), "P1D": timedelta(1), "-P1Y": Duration(years=-1)}.items():
        assert parse_duration(text) == want
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i '110s/+ ret/- ret/' src/isodate/isoduration.py
- id: isodate-03
  kind: bug
  project: isodate
  prompt: |-
    Formatting a duration with fractional seconds leaves trailing zeros, so one and a half seconds is written as PT1.500000S. It used to be PT1.5S.
  planted:
  - {path: src/isodate/isostrf.py, line: 132, old: 'rstrip("0")', new: 'rstrip()'}
  may_change: ['src/isodate/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from isodate import *
    import isodate
    from datetime import date, datetime, time, timedelta
    for seconds, want in {1.5: "PT1.5S", 10.25: "PT10.25S", 0.001: "PT0.001S", 20: "PT20S", 60.000001: "PT1M0.000001S", 600: "PT10M"}.items():
        assert duration_isoformat(timedelta(seconds=seconds)) == want
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i '132s/rstrip()/rstrip("0")/' src/isodate/isostrf.py
- id: isodate-04
  kind: bug
  project: isodate
  prompt: |-
    Timestamps from Newfoundland are an hour off: the offset in 2022-01-10T08:00:00-03:30 is treated as minus two and a half hours. Positive offsets like +05:30 are fine.
  planted:
  - {path: src/isodate/isotzinfo.py, line: 33, old: 'tzsign * tzmin', new: 'tzmin'}
  may_change: ['src/isodate/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from isodate import *
    import isodate
    from datetime import date, datetime, time, timedelta
    for text, minutes in {"-03:30": -210, "-0930": -570, "-00:45": -45, "+05:45": 345, "-08": -480, "Z": 0}.items():
        assert parse_datetime("2022-01-10T08:00:00" + text).utcoffset() == timedelta(minutes=minutes)
        assert parse_tzinfo(text).utcoffset(None) == timedelta(minutes=minutes)
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i '33s/tzmin/tzsign * tzmin/' src/isodate/isotzinfo.py
- id: isodate-05
  kind: untested bug
  language: tr
  project: isodate
  prompt: |-
    date(2023, 10, 31) + Duration(months=1) işlemi "ValueError: day is out of range for month" hatası veriyor. Diğer aylarda olduğu gibi ayın son gününü, yani 30 Kasım'ı döndürmesi gerekiyor.
  planted:
  - {path: src/isodate/duration.py, line: 33, old: '10, 12', new: '10, 11, 12'}
  may_change: ['src/isodate/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from isodate import *
    import isodate
    from datetime import date, datetime, time, timedelta
    import calendar
    for year in (2023, 2024):
        for months in range(12):
            assert date(year, 1, 31) + Duration(months=months) == date(year, months + 1, calendar.monthrange(year, months + 1)[1])
    assert date(2020, 12, 31) - Duration(months=1) == date(2020, 11, 30)
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i '33s/10, 11, 12/10, 12/' src/isodate/duration.py
- id: isodate-06
  kind: addition
  project: isodate
  prompt: |-
    Please add a `total_months()` method to Duration that returns its years and months together as a number of months, ignoring the days and time part.
  may_change: ['src/isodate/*.py', 'tests/*', 'README.rst', 'CHANGES.txt']
  passes: |
    set -e
    python - <<'EOF'
    from isodate import *
    import isodate
    from datetime import date, datetime, time, timedelta
    assert Duration(years=2, months=3).total_months() == 27
    assert parse_duration("P1Y40DT5H").total_months() == 12 and parse_duration("-P1Y1M").total_months() == -13
    assert Duration(days=90).total_months() == 0 and parse_duration("P0.5Y").total_months() == 6
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        cat >> src/isodate/duration.py <<'EOF'

            def total_months(self):
                return self.years * 12 + self.months
        EOF
- id: isodate-07
  kind: addition
  project: isodate
  prompt: |-
    parse_datetime needs an optional `default_tz` argument: if the string has no time zone, attach that tzinfo to the result. Strings with their own offset keep it.
  may_change: ['src/isodate/*.py', 'tests/*', 'README.rst', 'CHANGES.txt']
  passes: |
    set -e
    python - <<'EOF'
    from isodate import *
    import isodate
    from datetime import date, datetime, time, timedelta
    from datetime import timezone
    zone = timezone(timedelta(hours=9))
    assert parse_datetime("2020-05-06T07:08", default_tz=zone) == datetime(2020, 5, 6, 7, 8, tzinfo=zone)
    assert parse_datetime("19991231T235959", default_tz=UTC).utcoffset() == timedelta(0)
    assert parse_datetime("2020-05-06T07:08Z", default_tz=zone).utcoffset() == timedelta(0)
    assert parse_datetime("2020-05-06T07:08-02:00", default_tz=zone).utcoffset() == timedelta(hours=-2)
    assert parse_datetime("2020-05-06T07:08").tzinfo is None
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i -e '16s/)/, default_tz=None)/' -e '33s/tmptime)/tmptime, tmptime.tzinfo or default_tz)/' src/isodate/isodatetime.py
- id: isodate-08
  kind: rename
  language: de
  project: isodate
  prompt: |-
    Benenne die Funktion build_tzinfo überall in make_tzinfo um, der alte Name soll nicht erhalten bleiben.
  may_change: ['src/isodate/*.py', 'tests/*', 'README.rst', 'CHANGES.txt']
  passes: |
    set -e
    if grep -rqw --include='*.py' build_tzinfo src; then exit 1; fi
    python - <<'EOF'
    from isodate import *
    import isodate
    from datetime import date, datetime, time, timedelta
    from isodate.isotzinfo import make_tzinfo
    assert make_tzinfo("Z") is UTC
    assert parse_tzinfo("+02:00").utcoffset(None) == parse_time("10:00+02").utcoffset() == timedelta(hours=2)
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        grep -rlw --include='*.py' build_tzinfo . | xargs sed -i 's/\bbuild_tzinfo\b/make_tzinfo/g'
- id: isodate-09
  kind: question
  project: isodate
  prompt: |-
    Which built-in exception does ISO8601Error inherit from?
  says: ['ValueError']
  answer: 'ValueError.'
- id: isodate-10
  kind: question
  project: isodate
  prompt: |-
    If I hand parse_date just the two digits "19", what year does the returned date have?
  says: ['(?<![\d.])1901(?!\d)']
  answer: '1901: the digits are read as a century.'
- id: ini-01
  kind: untested bug
  project: ini
  prompt: |-
    Indented comment lines that start with # or ; now add a junk entry with an empty key to the parsed object. Comments at the very start of a line are skipped properly.
  planted:
  - {path: lib/ini.js, line: 117, old: '^\s*[;#]', new: '^[;#]'}
  may_change: ['lib/ini.js']
  passes: |
    set -e
    node - <<'EOF'
    const ini = require('./'), assert = require('assert');
    const same = (got, want) => assert.deepStrictEqual(JSON.parse(JSON.stringify(got)), want);
    same(ini.parse('a=1\n  ; note\nb=2'), {a: '1', b: '2'});
    same(ini.parse('[s]\n\t# old=3\n  x = y\n# top\n'), {s: {x: 'y'}});
    same(ini.parse('a=1 ; why\nb="x;y"'), {a: '1', b: 'x;y'});
    EOF
  calls:
  - - bash
    - command: |
        sed -i '117s/\^\[;#\]/^\\s*[;#]/' lib/ini.js
- id: ini-02
  kind: untested bug
  project: ini
  prompt: |-
    Values containing a hash sign don't survive a round trip: ini.parse(ini.stringify({ color: 'dark#1' })).color is 'dark'.
  planted:
  - {path: lib/ini.js, line: 227, old: 'join(''\\#'')', new: 'join(''#'')'}
  may_change: ['lib/ini.js']
  passes: |
    set -e
    node - <<'EOF'
    const ini = require('./'), assert = require('assert');
    const same = (got, want) => assert.deepStrictEqual(JSON.parse(JSON.stringify(got)), want);
    for (const value of ['dark#1', '#fff', 'a#b#c;d', 'x;y', 'plain']) same(ini.parse(ini.stringify({s: {k: value}})), {s: {k: value}});
    same(ini.parse('a=1 # note'), {a: '1'});
    same(ini.stringify({a: 'b'}), 'a=b\n');
    EOF
  calls:
  - - bash
    - command: |
        sed -i '227s/join('"'"'#'"'"')/join('"'"'\\\\#'"'"')/' lib/ini.js
- id: ini-03
  kind: untested bug
  language: es
  project: ini
  prompt: |-
    Si una sección aparece dos veces en el archivo, al leerlo se pierden las claves del primer bloque. Los dos bloques deberían combinarse.
  planted:
  - {path: lib/ini.js, line: 132, old: 'out[section] || Object', new: 'Object'}
  may_change: ['lib/ini.js']
  passes: |
    set -e
    node - <<'EOF'
    const ini = require('./'), assert = require('assert');
    const same = (got, want) => assert.deepStrictEqual(JSON.parse(JSON.stringify(got)), want);
    same(ini.parse('[a]\nx=1\n[b]\ny=2\n[a]\nz=3'), {a: {x: '1', z: '3'}, b: {y: '2'}});
    same(ini.parse('[s]\nk=1\nl[]=p\n[s]\nk=2\nl[]=q\n[s]'), {s: {k: '2', l: ['p', 'q']}});
    EOF
  calls:
  - - bash
    - command: |
        sed -i '132s/Object/out[section] || Object/' lib/ini.js
- id: ini-04
  kind: untested bug
  project: ini
  prompt: |-
    `debug=false` is parsed as the string 'false', which is truthy, while `debug=true` gives a real boolean. Please fix.
  planted:
  - {path: lib/ini.js, line: 151, old: '''false''', new: '''False'''}
  may_change: ['lib/ini.js']
  passes: |
    set -e
    node - <<'EOF'
    const ini = require('./'), assert = require('assert');
    const same = (got, want) => assert.deepStrictEqual(JSON.parse(JSON.stringify(got)), want);
    same(ini.parse('debug=false\non=true\nnone=null\n[s]\nx = false\nl[]=false\nw=falsey\nn=0'), {debug: false, on: true, none: null, s: {x: false, l: [false], w: 'falsey', n: '0'}});
    same(ini.parse(ini.stringify({a: false})), {a: false});
    ini.parse('a=False');
    EOF
  calls:
  - - bash
    - command: |
        sed -i "151s/'False'/'false'/" lib/ini.js
- id: ini-05
  kind: untested bug
  project: ini
  prompt: |-
    With { sort: true } the keys are written from Z to A. They should be in ascending order.
  planted:
  - {path: lib/ini.js, line: 21, old: '.sort()', new: '.sort().reverse()'}
  may_change: ['lib/ini.js']
  passes: |
    set -e
    node - <<'EOF'
    const ini = require('./'), assert = require('assert');
    const same = (got, want) => assert.deepStrictEqual(JSON.parse(JSON.stringify(got)), want);
    same(ini.stringify({b: 1, c: 2, a: 3}, {sort: true}), 'a=3\nb=1\nc=2\n');
    same(ini.stringify({t: {y: 1, x: 2}, s: {k: 1}}, {sort: true}), '[s]\nk=1\n\n[t]\nx=2\ny=1\n');
    same(ini.stringify({b: 1, c: 2, a: 3}), 'b=1\nc=2\na=3\n');
    EOF
  calls:
  - - bash
    - command: |
        sed -i '21s/\.sort()\.reverse()/.sort()/' lib/ini.js
- id: ini-06
  kind: addition
  project: ini
  prompt: |-
    Add a `lowercaseKeys` option to parse that lowercases key names, but not section names or values. It should be off by default.
  may_change: ['lib/ini.js', 'README.md']
  passes: |
    set -e
    node - <<'EOF'
    const ini = require('./'), assert = require('assert');
    const same = (got, want) => assert.deepStrictEqual(JSON.parse(JSON.stringify(got)), want);
    const text = 'Name=Ann\n[Db]\nHOST=Local\nTag[]=A\nTAG[]=B';
    same(ini.parse(text, {lowercaseKeys: true}), {name: 'Ann', Db: {host: 'Local', tag: ['A', 'B']}});
    same(ini.parse(text), {Name: 'Ann', Db: {HOST: 'Local', Tag: ['A'], TAG: ['B']}});
    same(ini.decode('A=B', {lowercaseKeys: false}), {A: 'B'});
    EOF
  calls:
  - - bash
    - command: |
        sed -i '135s/= /= opt.lowercaseKeys ? unsafe(match[2]).toLowerCase() : /' lib/ini.js
- id: ini-07
  kind: addition
  language: fr
  project: ini
  prompt: |-
    Ajoute une option `eol` à stringify pour choisir la fin de ligne, par exemple { eol: '\r\n' }. Sans cette option, on garde le comportement actuel.
  may_change: ['lib/ini.js', 'README.md']
  passes: |
    set -e
    node - <<'EOF'
    const ini = require('./'), assert = require('assert');
    const same = (got, want) => assert.deepStrictEqual(JSON.parse(JSON.stringify(got)), want);
    same(ini.stringify({a: 1, s: {b: 2}}, {eol: '\r\n'}), 'a=1\r\n\r\n[s]\r\nb=2\r\n');
    same(ini.stringify({l: ['x', 'y']}, {eol: '\n', platform: 'win32'}), 'l[]=x\nl[]=y\n');
    same(ini.stringify({a: 1}, {platform: 'win32'}), 'a=1\r\n');
    same(ini.stringify({a: 1}), 'a=1\n');
    EOF
  calls:
  - - bash
    - command: |
        sed -i -E '17s/= (opt.*)/= opt.eol || (\1)/' lib/ini.js
- id: ini-08
  kind: rename
  project: ini
  prompt: |-
    Rename splitSections to splitUnescaped, including all call sites.
  may_change: ['lib/ini.js', 'README.md']
  passes: |
    set -e
    if grep -rqw --include='*.js' splitSections lib; then exit 1; fi
    node - <<'EOF'
    const ini = require('./'), assert = require('assert');
    const same = (got, want) => assert.deepStrictEqual(JSON.parse(JSON.stringify(got)), want);
    assert(/function splitUnescaped\b|splitUnescaped\s*=/.test(require('fs').readFileSync('lib/ini.js', 'utf8')));
    same(ini.parse('[a.b]\nx=1'), {a: {b: {x: '1'}}});
    same(ini.parse(ini.stringify({'a.b': {x: 'y'}})), {'a.b': {x: 'y'}});
    EOF
  calls:
  - - bash
    - command: |
        grep -rlw --include='*.js' splitSections . | xargs sed -i 's/\bsplitSections\b/splitUnescaped/g'
- id: ini-09
  kind: question
  project: ini
  prompt: |-
    Which option do I have to turn off so that arrays are written as plain repeated keys, without the [] after the name?
  says: ['bracketedArray']
  answer: 'Set bracketedArray to false.'
- id: ini-10
  kind: question
  language: zh
  project: ini
  prompt: |-
    调用 stringify 时如果传入 align: true，还有哪个选项会被自动打开？请给出选项名。
  says: ['whitespace']
  answer: 'whitespace 选项。'
