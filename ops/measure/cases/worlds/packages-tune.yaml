# Model-labelled. The archives are fetched when a task runs.
name: packages-tune
kind: archives
half: tune
archives:
  inflection:
    url: https://files.pythonhosted.org/packages/e1/7e/691d061b7329bc8d54edbf0ec22fbfb2afe61facb681f9aaa9bff7a27d04/inflection-0.5.1.tar.gz
    sha256: 1a29730d366e996aaacffb2f1f1cb9593dc38e2ddd30c91250c6dde09ea9b417
  cachetools:
    url: https://files.pythonhosted.org/packages/6c/81/3747dad6b14fa2cf53fcf10548cf5aea6913e96fab41a3c198676f8948a5/cachetools-5.5.2.tar.gz
    sha256: 1a661caa9175d26759571b2e19580f9d6393969e5dfca11fdb1f947a23e640d4
  sqlparse:
    url: https://files.pythonhosted.org/packages/e5/40/edede8dd6977b0d3da179a342c198ed100dd2aba4be081861ee5911e4da4/sqlparse-0.5.3.tar.gz
    sha256: 09f67787f56a0b16ecdbde1bfc7f5d9c3371ca683cfeaa8e6ff60b4807ec9272
  minimist:
    url: https://registry.npmjs.org/minimist/-/minimist-1.2.8.tgz
    sha256: 350a76c115b393c19d24654834261e5dc9f0e8cc5e08f3937fa80140f3e4ce83
tasks:
- id: inflection-01
  kind: bug
  project: inflection
  prompt: |-
    Our leaderboard shows "13rd" and "113rd" where it should say 13th and 113th. Can you fix that?
  planted:
  - {path: inflection/__init__.py, line: 226, old: '12, 13)', new: '12)'}
  may_change: ['inflection/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from inflection import *
    import inflection
    for n, want in {13: "13th", 213: "213th", -1013: "-1013th", 3: "3rd", 23: "23rd", 911: "911th", 12: "12th", 1003: "1003rd"}.items():
        assert ordinalize(n) == want
    assert ordinal(5513) == "th"
    EOF
    python -m pytest -q -x -p no:cacheprovider test_inflection.py
  calls:
  - - bash
    - command: |
        sed -i '226s/12)/12, 13)/' inflection/__init__.py
- id: inflection-02
  kind: bug
  language: de
  project: inflection
  prompt: |-
    underscore() trennt Abkürzungen nicht mehr vom folgenden Wort: Aus "HTTPServer" wird "httpserver" statt "http_server". Bitte beheben.
  planted:
  - {path: inflection/__init__.py, line: 413, old: '\1_\2', new: '\1\2'}
  may_change: ['inflection/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from inflection import *
    import inflection
    for word, want in {"HTTPServer": "http_server", "parseXMLFile": "parse_xml_file", "IOError": "io_error", "DeviceType": "device_type", "URL": "url"}.items():
        assert underscore(word) == want
    assert tableize("SMSMessage") == "sms_messages"
    EOF
    python -m pytest -q -x -p no:cacheprovider test_inflection.py
  calls:
  - - bash
    - command: |
        sed -i '413s/\\1\\2/\\1_\\2/' inflection/__init__.py
- id: inflection-03
  kind: bug
  project: inflection
  prompt: |-
    When a blog title ends in punctuation, the URL slug we generate for it ends in a stray dash. Slugs should never start or end with the separator.
  planted:
  - {path: inflection/__init__.py, line: 279, old: '^{sep}|{sep}$', new: '^{sep}'}
  may_change: ['inflection/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from inflection import *
    import inflection
    assert parameterize("Is it over?") == "is-it-over"
    assert parameterize("...and then (nothing)") == "and-then-nothing"
    assert parameterize("Stop now!", "_") == "stop_now"
    assert parameterize("Stop now!", "") == "stopnow"
    assert parameterize("plain old title") == "plain-old-title"
    EOF
    python -m pytest -q -x -p no:cacheprovider test_inflection.py
  calls:
  - - bash
    - command: |
        sed -i '279s/\^{sep}/^{sep}|{sep}$/' inflection/__init__.py
- id: inflection-04
  kind: untested bug
  project: inflection
  prompt: |-
    The form label for the column `user_identity` comes out as "Userentity" instead of "User identity". `author_id` should still become "Author".
  planted:
  - {path: inflection/__init__.py, line: 197, old: '_id$"', new: '_id"'}
  may_change: ['inflection/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from inflection import *
    import inflection
    for word, want in {"user_identity": "User identity", "max_idle_time": "Max idle time", "author_id": "Author", "big_idea_id": "Big idea", "tax_id_number": "Tax id number"}.items():
        assert humanize(word) == want
    assert titleize("BigIdea") == "Big Idea"
    EOF
    python -m pytest -q -x -p no:cacheprovider test_inflection.py
  calls:
  - - bash
    - command: |
        sed -i '197s/_id"/_id$"/' inflection/__init__.py
- id: inflection-05
  kind: untested bug
  language: es
  project: inflection
  prompt: |-
    Al pasar texto a ASCII se pierden las ligaduras y los caracteres de ancho completo: transliterate("oﬁcina") devuelve "ocina" en vez de "oficina". Las tildes sí se convierten bien. ¿Puedes arreglarlo?
  planted:
  - {path: inflection/__init__.py, line: 393, old: 'NFKD', new: 'NFD'}
  may_change: ['inflection/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from inflection import *
    import inflection
    for word, want in {"o\ufb01cina": "oficina", "\ufb02or": "flor", "\uff21\uff22\uff11": "AB1", "canci\xf3n": "cancion", "e\ufb00ect": "effect"}.items():
        assert transliterate(word) == want
    assert parameterize("Gran \ufb01esta") == "gran-fiesta"
    EOF
    python -m pytest -q -x -p no:cacheprovider test_inflection.py
  calls:
  - - bash
    - command: |
        sed -i 393s/NFD/NFKD/ inflection/__init__.py
- id: inflection-06
  kind: addition
  project: inflection
  prompt: |-
    Add a `foreign_key(class_name)` function that gives the foreign key column for a class name, e.g. "BlogPost" -> "blog_post_id".
  may_change: ['inflection/*.py', 'test_inflection.py', 'docs/*', 'README.rst']
  passes: |
    set -e
    python - <<'EOF'
    from inflection import *
    import inflection
    for name, want in {"BlogPost": "blog_post_id", "User": "user_id", "HTTPRequest": "http_request_id", "OrderLineItem": "order_line_item_id"}.items():
        assert inflection.foreign_key(name) == want
    EOF
    python -m pytest -q -x -p no:cacheprovider test_inflection.py
  calls:
  - - bash
    - command: |
        cat >> inflection/__init__.py <<'EOF'


        def foreign_key(class_name: str) -> str:
            return underscore(class_name) + "_id"
        EOF
- id: inflection-07
  kind: addition
  language: ja
  project: inflection
  prompt: |-
    pluralize に省略可能な引数 count を追加してください。count が 1 のときは単語をそのまま返し、それ以外の値や省略時は今までどおり複数形を返すようにしたいです。
  may_change: ['inflection/*.py', 'test_inflection.py', 'docs/*', 'README.rst']
  passes: |
    set -e
    python - <<'EOF'
    from inflection import *
    import inflection
    for word, many in {"apple": "apples", "person": "people", "City": "Cities"}.items():
        assert pluralize(word, count=1) == word == pluralize(word, 1)
        assert pluralize(word, count=0) == pluralize(word, count=7) == pluralize(word) == many
    EOF
    python -m pytest -q -x -p no:cacheprovider test_inflection.py
  calls:
  - - bash
    - command: |
        sed -i -e '284s/word: str/word: str, count=None/' -e '300s/if /if count == 1 or /' inflection/__init__.py
- id: inflection-08
  kind: rename
  project: inflection
  prompt: |-
    Rename the UNCOUNTABLES constant to UNCOUNTABLE_WORDS everywhere, tests included. No alias for the old name.
  may_change: ['inflection/*.py', 'test_inflection.py', 'docs/*', 'README.rst']
  passes: |
    set -e
    if grep -rqw --include='*.py' UNCOUNTABLES inflection test_inflection.py; then exit 1; fi
    python - <<'EOF'
    from inflection import *
    import inflection
    assert "sheep" in inflection.UNCOUNTABLE_WORDS
    inflection.UNCOUNTABLE_WORDS.add("luggage")
    assert pluralize("luggage") == "luggage" and singularize("jeans") == "jeans"
    EOF
    python -m pytest -q -x -p no:cacheprovider test_inflection.py
  calls:
  - - bash
    - command: |
        grep -rlw --include='*.py' UNCOUNTABLES . | xargs sed -i 's/\bUNCOUNTABLES\b/UNCOUNTABLE_WORDS/g'
- id: inflection-09
  kind: question
  project: inflection
  prompt: |-
    What table name would this library generate for a model class called `DairyCow`?
  says: ['dairy\\?_kine']
  answer: 'It would be dairy_kine.'
- id: inflection-10
  kind: question
  language: fr
  project: inflection
  prompt: |-
    Quelle fonction interne sert à enregistrer les pluriels irréguliers, et quel est le tout dernier mot enregistré avec elle ?
  says: ['_irregular', 'zombie']
  answer: 'C''est _irregular, et le dernier mot est zombie.'
- id: cachetools-01
  kind: bug
  project: cachetools
  prompt: |-
    All the caches hold one item fewer than they should. With maxsize=3, inserting the third key already evicts something.
  planted:
  - {path: src/cachetools/__init__.py, line: 78, old: '> maxsize', new: '>= maxsize'}
  may_change: ['src/cachetools/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from cachetools import *
    import cachetools
    for kind in (LRUCache, FIFOCache, LFUCache, RRCache):
        for size in (1, 3, 8):
            cache = kind(size)
            cache.update({n: n for n in range(size)})
            assert len(cache) == size == cache.maxsize
            cache["more"] = 0
            assert len(cache) == size
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i '78s/>= maxsize/> maxsize/' src/cachetools/__init__.py
- id: cachetools-02
  kind: bug
  language: ru
  project: cachetools
  prompt: |-
    LRUCache при переполнении выбрасывает как раз тот ключ, который только что прочитали, а должен выбрасывать тот, к которому дольше всего не обращались. Исправь, пожалуйста.
  planted:
  - {path: src/cachetools/__init__.py, line: 235, old: '(key)', new: '(key, last=False)'}
  may_change: ['src/cachetools/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from cachetools import *
    import cachetools
    cache = LRUCache(3)
    cache.update(a=1, b=2, c=3)
    cache["a"]
    cache["d"] = 4
    assert set(cache) == set("acd")
    cache["c"] = 5
    cache["e"] = 6
    assert set(cache) == set("cde")
    assert cache.popitem() == ("d", 4)
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i '235s/(key, last=False)/(key)/' src/cachetools/__init__.py
- id: cachetools-03
  kind: bug
  project: cachetools
  prompt: |-
    A method decorated with @cachedmethod(..., lock=...) crashes when its result is too big for the cache. Without a lock it just returns the result uncached, which is what I'd expect here too.

      File "src/cachetools/__init__.py", line 125, in setdefault
        self[key] = value = default
      File "src/cachetools/__init__.py", line 217, in __setitem__
        cache_setitem(self, key, value)
      File "src/cachetools/__init__.py", line 76, in __setitem__
        raise ValueError("value too large")
    ValueError: value too large
  planted:
  - {path: src/cachetools/__init__.py, line: 722, old: 'ValueError', new: 'KeyError'}
  may_change: ['src/cachetools/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from cachetools import *
    import cachetools
    import threading, pytest
    class Pages:
        cache, lock = LRUCache(5, getsizeof=len), threading.RLock()
        @cachedmethod(lambda self: self.cache, lock=lambda self: self.lock)
        def page(self, n):
            return "x" * int(n)
    pages = Pages()
    assert pages.page(9) == "x" * 9 and pages.page(60) == "x" * 60 and len(pages.cache) == 0
    assert pages.page(2) == "xx" and len(pages.cache) == 1
    pytest.raises(ValueError, pages.page, "many")
    pytest.raises(ValueError, pages.cache.__setitem__, "k", "x" * 6)
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i 722s/KeyError/ValueError/ src/cachetools/__init__.py
- id: cachetools-04
  kind: untested bug
  project: cachetools
  prompt: |-
    I use @ttl_cache(maxsize=100, ttl=5) but still get stale results minutes later. Oddly, with maxsize=None they expire on time.
  planted:
  - {path: src/cachetools/func.py, line: 121, old: 'ttl, timer', new: '600, timer'}
  may_change: ['src/cachetools/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from cachetools import *
    import cachetools
    from cachetools.func import ttl_cache
    for size, ttl in ((100, 5), (2, 30), (8, 2000), (None, 5)):
        now = [0]
        read = ttl_cache(maxsize=size, ttl=ttl, timer=lambda: now[0])(lambda: now[0])
        assert read() == 0
        now[0] = ttl - 1
        assert read() == 0
        now[0] = ttl + 1
        assert read() == ttl + 1 and read.cache_info().maxsize == size
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i '121s/600, timer/ttl, timer/' src/cachetools/func.py
- id: cachetools-05
  kind: untested bug
  language: zh
  project: cachetools
  prompt: |-
    用 @cached 装饰的函数，先调用 f(a=1, b=2) 再调用 f(b=2, a=1)，第二次没有命中缓存，函数又执行了一遍。关键字参数的顺序不应该影响缓存，请修复。
  planted:
  - {path: src/cachetools/keys.py, line: 41, old: 'sorted(kwargs.items())', new: 'kwargs.items()'}
  may_change: ['src/cachetools/*.py']
  passes: |
    set -e
    python - <<'EOF'
    from cachetools import *
    import cachetools
    from cachetools.keys import hashkey, typedkey
    assert hashkey(1, x=1, y="s", z=None) == hashkey(1, z=None, x=1, y="s")
    assert typedkey(p=1, q=2.0) == typedkey(q=2.0, p=1)
    assert hashkey(a=1, b=2) != hashkey(a=2, b=1)
    seen = []
    f = cached({})(lambda a, b: seen.append(1) or a - b)
    assert (f(a=1, b=2), f(b=2, a=1), f(a=2, b=1)) == (-1, -1, 1) and len(seen) == 2
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i '41s/kwargs\.items()/sorted(kwargs.items())/' src/cachetools/keys.py
- id: cachetools-06
  kind: addition
  language: pt
  project: cachetools
  prompt: |-
    Adicione a todos os caches uma propriedade somente leitura `is_full`, que seja True quando o tamanho atual tiver atingido o maxsize.
  may_change: ['src/cachetools/*.py', 'tests/*', 'docs/*', 'README.rst', 'CHANGELOG.rst']
  passes: |
    set -e
    python - <<'EOF'
    from cachetools import *
    import cachetools
    for cache in (Cache(2), LRUCache(2), FIFOCache(2), LFUCache(2), RRCache(2), TTLCache(2, 100)):
        cache[1] = 1
        assert cache.is_full is False
        cache[2] = 2
        assert cache.is_full is True
        del cache[1]
        assert cache.is_full is False
    cache = LRUCache(4, getsizeof=len)
    cache["k"] = "abcd"
    assert cache.is_full is True
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i '137a\    @property\n    def is_full(self):\n        return self.currsize >= self.maxsize\n' src/cachetools/__init__.py
- id: cachetools-07
  kind: addition
  project: cachetools
  prompt: |-
    Give TTLCache a `remaining(key)` method that returns how long that entry has left before it expires, going by the cache's timer. It should raise KeyError for keys that are missing or already expired.
  may_change: ['src/cachetools/*.py', 'tests/*', 'docs/*', 'README.rst', 'CHANGELOG.rst']
  passes: |
    set -e
    python - <<'EOF'
    from cachetools import *
    import cachetools
    import pytest
    now = [10]
    cache = TTLCache(5, 60, timer=lambda: now[0])
    cache["a"] = 1
    assert cache.remaining("a") == 60
    now[0] = 35
    cache["b"] = 2
    assert (cache.remaining("a"), cache.remaining("b")) == (35, 60)
    now[0] = 80
    pytest.raises(KeyError, cache.remaining, "a")
    pytest.raises(KeyError, cache.remaining, "never")
    assert cache.remaining("b") == 15 and cache["b"] == 2
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        sed -i '469a\    def remaining(self, key):\n        if key not in self:\n            raise KeyError(key)\n        return self.__links[key].expires - self.timer()\n' src/cachetools/__init__.py
- id: cachetools-08
  kind: rename
  language: it
  project: cachetools
  prompt: |-
    Rinomina la funzione interna `_cached_wrapper` in `_build_wrapper` ovunque venga usata.
  may_change: ['src/cachetools/*.py', 'tests/*', 'docs/*', 'README.rst', 'CHANGELOG.rst']
  passes: |
    set -e
    if grep -rqw --include='*.py' _cached_wrapper src; then exit 1; fi
    python - <<'EOF'
    from cachetools import *
    import cachetools
    from cachetools._decorators import _build_wrapper
    for info in (False, True):
        cache = {}
        assert cached(cache, info=info)(lambda n: n * 2)(4) == 8 and len(cache) == 1
    EOF
    python -m pytest -q -x -p no:cacheprovider tests
  calls:
  - - bash
    - command: |
        grep -rlw --include='*.py' _cached_wrapper . | xargs sed -i 's/\b_cached_wrapper\b/_build_wrapper/g'
- id: cachetools-09
  kind: question
  project: cachetools
  prompt: |-
    If I use the ttl_cache decorator without any arguments, how many seconds do results stay cached, and how many entries does it keep?
  says: ['(?<![\d.])600(?!\d)', '(?<![\d.])128(?!\d)']
  answer: '600 seconds, and up to 128 entries.'
- id: cachetools-10
  kind: question
  project: cachetools
  prompt: |-
    One of the cache classes emits a DeprecationWarning when you instantiate it. Which one?
  says: ['MRU']
  answer: 'MRUCache.'
- id: sqlparse-01
  kind: bug
  project: sqlparse
  prompt: |-
    Formatting with identifier_case='upper' also uppercases double-quoted names, so `select "userId" from t` now refers to a column that doesn't exist in Postgres. Double-quoted identifiers have to be left alone.
  planted:
  - {path: sqlparse/filters/tokens.py, line: 34, old: '!= ''"''', new: '!= ''['''}
  may_change: ['sqlparse/*.py']
  passes: |
    set -e
    python - <<'EOF'
    import sqlparse
    assert sqlparse.format('select "userId" from t', identifier_case="upper") == 'select "userId" from T'
    assert sqlparse.format('select Foo, Bar."Baz" from "My Tab"', identifier_case="lower") == 'select foo, bar."Baz" from "My Tab"'
    assert sqlparse.format("select foo, 'x' from bar", identifier_case="capitalize") == "select Foo, 'x' from Bar"
    EOF
    python -m pytest -q -x -p no:cacheprovider tests/test_format.py
  calls:
  - - bash
    - command: |
        sed -i '34s/!= '"'"'\['"'"'/!= '"'"'"'"'"'/' sqlparse/filters/tokens.py
- id: sqlparse-02
  kind: bug
  language: fr
  project: sqlparse
  prompt: |-
    Avec du SQL MySQL, get_real_name() garde les backticks autour du nom : pour `commandes` j'obtiens le nom avec ses backticks, alors que les guillemets doubles sont bien retirés. Peux-tu corriger ça ?
  planted:
  - {path: sqlparse/utils.py, line: 58, old: '"''", ''`'')', new: '"''")'}
  may_change: ['sqlparse/*.py']
  passes: |
    set -e
    python - <<'EOF'
    import sqlparse
    def name(text):
        return sqlparse.parse("select * from " + text)[0].tokens[-1]
    assert name("`commandes`").get_real_name() == "commandes"
    assert name("`shop`.`line items`").get_real_name() == "line items"
    assert name("`shop`.`items`").get_parent_name() == "shop"
    assert name("items as `i`").get_alias() == "i"
    assert name('"Items"').get_real_name() == "Items" and name("items").get_name() == "items"
    EOF
    python -m pytest -q -x -p no:cacheprovider tests/test_parse.py
  calls:
  - - bash
    - command: |
        sed -i '58s/"'"'"'")/"'"'"'", '"'"'`'"'"')/' sqlparse/utils.py
- id: sqlparse-03
  kind: bug
  project: sqlparse
  prompt: |-
    Any query that starts with a comment is reported as type UNKNOWN. For example `/* report */ SELECT 1` should be a SELECT.
  planted:
  - {path: sqlparse/sql.py, line: 417, old: 'skip_cm=True', new: 'skip_ws=True'}
  may_change: ['sqlparse/*.py']
  passes: |
    set -e
    python - <<'EOF'
    import sqlparse
    for text, want in {"/* report */ SELECT 1": "SELECT", "-- tidy\ndelete from t": "DELETE", "/* a */\n-- b\n create table t (x int)": "CREATE", "  update t set x = 1": "UPDATE", "-- nothing": "UNKNOWN", "-- c\nwith x as (select 1) select * from x": "SELECT"}.items():
        assert sqlparse.parse(text)[0].get_type() == want
    EOF
    python -m pytest -q -x -p no:cacheprovider tests/test_regressions.py -k 'comment or type'
  calls:
  - - bash
    - command: |
        sed -i 417s/skip_ws=True/skip_cm=True/ sqlparse/sql.py
- id: sqlparse-04
  kind: untested bug
  project: sqlparse
  prompt: |-
    `sqlformat --strip-comments query.sql` prints the query with all its comments still in it. Removing comments through the Python API works.
  planted:
  - {path: sqlparse/cli.py, line: 83, old: '''strip_comments''', new: '''strip_comment'''}
  may_change: ['sqlparse/*.py']
  passes: |
    set -e
    python - <<'EOF'
    import sqlparse
    import pathlib, tempfile
    from sqlparse.cli import main
    folder = pathlib.Path(tempfile.mkdtemp())
    source, out = folder / "in.sql", folder / "out.sql"
    for text in ("select x /* note */ from t", "-- note\nselect x\nfrom t -- note"):
        source.write_text(text)
        assert main([str(source), "-o", str(out), "--strip-comments"]) == 0
        assert out.read_text().split() == ["select", "x", "from", "t"]
        assert main([str(source), "-o", str(out)]) == 0
        assert out.read_text() == text
    EOF
    python -m pytest -q -x -p no:cacheprovider tests/test_format.py
  calls:
  - - bash
    - command: |
        sed -i "83s/'strip_comment'/'strip_comments'/" sqlparse/cli.py
- id: sqlparse-05
  kind: untested bug
  language: pl
  project: sqlparse
  prompt: |-
    Przy truncate_strings=5 literał 'hello', który ma dokładnie 5 znaków, dostaje na końcu znacznik obcięcia, chociaż nic nie zostało ucięte. Znacznik powinien pojawiać się tylko przy dłuższych napisach.
  planted:
  - {path: sqlparse/filters/tokens.py, line: 57, old: '> self', new: '>= self'}
  may_change: ['sqlparse/*.py']
  passes: |
    set -e
    python - <<'EOF'
    import sqlparse
    for text, width, want in (("hello", 5, "hello"), ("abc", 3, "abc"), ("abcd", 3, "abc[...]"), ("ab", 3, "ab"), ("0123456789", 10, "0123456789")):
        assert sqlparse.format(f"select '{text}'", truncate_strings=width) == f"select '{want}'"
    EOF
    python -m pytest -q -x -p no:cacheprovider tests/test_format.py
  calls:
  - - bash
    - command: |
        sed -i '57s/>= self/> self/' sqlparse/filters/tokens.py
- id: sqlparse-06
  kind: addition
  project: sqlparse
  prompt: |-
    The library can indent with tabs, but the command line tool has no way to ask for it. Please add an `--indent_tabs` flag.
  may_change: ['sqlparse/*.py', 'tests/*', 'docs/*', 'README.rst', 'CHANGELOG']
  passes: |
    set -e
    python - <<'EOF'
    import sqlparse
    import pathlib, tempfile
    from sqlparse.cli import main
    folder = pathlib.Path(tempfile.mkdtemp())
    source, out = folder / "in.sql", folder / "out.sql"
    for text in ("select a, b from t", "select x from t where a = 1 and b = 2"):
        source.write_text(text)
        main([str(source), "-o", str(out), "-r", "--indent_tabs"])
        assert "\t" in out.read_text() and out.read_text() == sqlparse.format(text, reindent=True, indent_tabs=True)
        main([str(source), "-o", str(out), "-r"])
        assert "\t" not in out.read_text() and "\n" in out.read_text()
    EOF
    python -m pytest -q -x -p no:cacheprovider tests/test_format.py
  calls:
  - - bash
    - command: |
        sed -i "101a\    group.add_argument('--indent_tabs', action='store_true', help='indent with tabs')\n" sqlparse/cli.py
- id: sqlparse-07
  kind: addition
  project: sqlparse
  prompt: |-
    I'd like a top-level `sqlparse.statement_types(sql)` that returns a list with the type of each statement in a script, so "select 1; drop table t;" gives ['SELECT', 'DROP'].
  may_change: ['sqlparse/*.py', 'tests/*', 'docs/*', 'README.rst', 'CHANGELOG']
  passes: |
    set -e
    python - <<'EOF'
    import sqlparse
    assert sqlparse.statement_types("select 1; drop table t;") == ["SELECT", "DROP"]
    assert sqlparse.statement_types("insert into t values ('a;b'); update t set x = 1; delete from t") == ["INSERT", "UPDATE", "DELETE"]
    assert sqlparse.statement_types("with x as (select 1) select * from x") == ["SELECT"]
    assert sqlparse.statement_types("") == []
    EOF
    python -m pytest -q -x -p no:cacheprovider tests/test_split.py
  calls:
  - - bash
    - command: |
        cat >> sqlparse/__init__.py <<'EOF'


        def statement_types(sql):
            return [statement.get_type() for statement in parse(sql)]
        EOF
- id: sqlparse-08
  kind: rename
  project: sqlparse
  prompt: |-
    Please rename the helper split_unquoted_newlines to split_lines_outside_quotes and update its callers.
  may_change: ['sqlparse/*.py', 'tests/*', 'docs/*', 'README.rst', 'CHANGELOG']
  passes: |
    set -e
    if grep -rqw --include='*.py' split_unquoted_newlines sqlparse; then exit 1; fi
    python - <<'EOF'
    import sqlparse
    from sqlparse.utils import split_lines_outside_quotes
    assert split_lines_outside_quotes("a\n'b\nc'") == ["a", "'b\nc'"]
    EOF
    python -m pytest -q -x -p no:cacheprovider tests/test_format.py
  calls:
  - - bash
    - command: |
        grep -rlw --include='*.py' split_unquoted_newlines . | xargs sed -i 's/\bsplit_unquoted_newlines\b/split_lines_outside_quotes/g'
- id: sqlparse-09
  kind: question
  language: tr
  project: sqlparse
  prompt: |-
    Birden fazla SQL ifadesi içeren bir metinde her ifadenin nerede bittiğine hangi sınıf karar veriyor?
  says: ['StatementSplitter']
  answer: 'StatementSplitter sınıfı.'
- id: sqlparse-10
  kind: question
  project: sqlparse
  prompt: |-
    What's the smallest value that the right_margin formatting option passes validation with, and which exception do I get below that?
  says: ['(?<![\d.])10(?!\d)|\bten\b', 'SQLParseError']
  answer: '10; below that it raises SQLParseError.'
- id: minimist-01
  kind: bug
  project: minimist
  prompt: |-
    `--mask 0x10` is parsed as the number 16, but `--mask 0xff` stays a string. Both should be numbers.
  planted:
  - {path: index.js, line: 15, old: '0-9a-f', new: '0-9'}
  may_change: ['index.js']
  passes: |
    set -e
    node - <<'EOF'
    const parse = require('./'), same = require('assert').deepStrictEqual;
    same(parse(['--mask', '0xff', '-c', '0xAB12', '--n=0x10', '0xc0']), {_: [192], mask: 255, c: 43794, n: 16});
    same(parse(['--a', '0xfg', '--b', 'ff', '--c', '1.5']), {_: [], a: '0xfg', b: 'ff', c: 1.5});
    EOF
  calls:
  - - bash
    - command: |
        sed -i 15s/0-9/0-9a-f/ index.js
- id: minimist-02
  kind: bug
  language: de
  project: minimist
  prompt: |-
    Das Trennzeichen `--` landet neuerdings selbst im Ergebnis: `['a', '--', 'b']` ergibt `_: ['a', '--', 'b']` statt `_: ['a', 'b']`. Kannst du das reparieren?
  planted:
  - {path: index.js, line: 139, old: '(''--'') + 1)', new: '(''--''))'}
  may_change: ['index.js']
  passes: |
    set -e
    node - <<'EOF'
    const parse = require('./'), same = require('assert').deepStrictEqual;
    same(parse(['a', '--', 'b']), {_: ['a', 'b']});
    same(parse(['-v', '--', '--raw', '-x']), {_: ['--raw', '-x'], v: true});
    same(parse(['run', '--', 'x', '--', 'y'], {'--': true}), {_: ['run'], '--': ['x', '--', 'y']});
    same(parse(['--']), {_: []});
    EOF
  calls:
  - - bash
    - command: |
        sed -i "139s/('--'))/('--') + 1)/" index.js
- id: minimist-03
  kind: bug
  project: minimist
  prompt: |-
    With stopEarly turned on, the subcommand shows up twice in the positional arguments.
  planted:
  - {path: index.js, line: 238, old: '(i + 1)', new: '(i)'}
  may_change: ['index.js']
  passes: |
    set -e
    node - <<'EOF'
    const parse = require('./'), same = require('assert').deepStrictEqual;
    same(parse(['--env', 'dev', 'build', '--fast', 'x'], {stopEarly: true}), {_: ['build', '--fast', 'x'], env: 'dev'});
    same(parse(['go'], {stopEarly: true}), {_: ['go']});
    same(parse(['go', 'go'], {stopEarly: true}), {_: ['go', 'go']});
    same(parse(['go', '--fast']), {_: ['go'], fast: true});
    EOF
  calls:
  - - bash
    - command: |
        sed -i '238s/(i)/(i + 1)/' index.js
- id: minimist-04
  kind: untested bug
  project: minimist
  prompt: |-
    Passing --no-dry-run gives me { dry: false } rather than { 'dry-run': false }. --no-color works fine.
  planted:
  - {path: index.js, line: 160, old: '(.+)', new: '(\w+)'}
  may_change: ['index.js']
  passes: |
    set -e
    node - <<'EOF'
    const parse = require('./'), same = require('assert').deepStrictEqual;
    same(parse(['--no-dry-run']), {_: [], 'dry-run': false});
    same(parse(['--no-use-local-cache', '--no-color', 'x']), {_: ['x'], 'use-local-cache': false, color: false});
    same(parse(['--no-a-b'], {default: {'a-b': true}}), {_: [], 'a-b': false});
    same(parse(['--dry-run']), {_: [], 'dry-run': true});
    EOF
  calls:
  - - bash
    - command: |
        sed -i '160s/(\\w+)/(.+)/' index.js
- id: minimist-05
  kind: untested bug
  language: es
  project: minimist
  prompt: |-
    Los números negativos llegan como texto: `--offset=-5` da la cadena '-5', mientras que `--offset=5` da el número 5. Deberían convertirse igual que los positivos.
  planted:
  - {path: index.js, line: 16, old: '^[-+]?', new: '^[+]?'}
  may_change: ['index.js']
  passes: |
    set -e
    node - <<'EOF'
    const parse = require('./'), same = require('assert').deepStrictEqual;
    same(parse(['--offset=-5', '--lat=-33.9', '--e=-1e3', '--p=+4', '--q=7']), {_: [], offset: -5, lat: -33.9, e: -1000, p: 4, q: 7});
    same(parse(['--a=-5x', '--b=-', '--c=-2'], {string: 'c'}), {_: [], a: '-5x', b: '-', c: '-2'});
    EOF
  calls:
  - - bash
    - command: |
        sed -i '16s/\^\[+\]?/^[-+]?/' index.js
- id: minimist-06
  kind: addition
  project: minimist
  prompt: |-
    Add an option `parseNumbers`. When it is false, nothing from the command line gets converted to a number, neither flag values nor positionals; the default stays as it is now.
  may_change: ['index.js', 'test/*', 'example/*', 'README.md', 'CHANGELOG.md']
  passes: |
    set -e
    node - <<'EOF'
    const parse = require('./'), same = require('assert').deepStrictEqual;
    const args = ['--zip', '01234', '-n5', '--h=0x10', '42', '--on'];
    same(parse(args, {parseNumbers: false}), {_: ['42'], zip: '01234', n: '5', h: '0x10', on: true});
    for (const opts of [undefined, {}, {parseNumbers: true}]) same(parse(args, opts), {_: [42], zip: 1234, n: 5, h: 16, on: true});
    EOF
  calls:
  - - bash
    - command: |
        sed -i -e '122s/isNumber/opts.parseNumbers !== false \&\& &/' -e '235s/!isNumber/opts.parseNumbers === false || &/' index.js
- id: minimist-07
  kind: addition
  project: minimist
  prompt: |-
    Can you export a convenience function `fromString(line, opts)` on the module that splits a string on whitespace and parses the pieces as usual? No quote handling needed, and a blank string means no arguments.
  may_change: ['index.js', 'test/*', 'example/*', 'README.md', 'CHANGELOG.md']
  passes: |
    set -e
    node - <<'EOF'
    const parse = require('./'), same = require('assert').deepStrictEqual;
    same(parse.fromString('build -j 4 --fast'), {_: ['build'], j: 4, fast: true});
    same(parse.fromString('  -v \t file  ', {boolean: 'v'}), {_: ['file'], v: true});
    same(parse.fromString(''), {_: []});
    same(parse.fromString('  '), {_: []});
    same(parse(['-x', '1']), {_: [], x: 1});
    EOF
  calls:
  - - bash
    - command: |
        cat >> index.js <<'EOF'

        module.exports.fromString = function (line, opts) {
          return module.exports(line.split(/\s+/).filter(Boolean), opts);
        };
        EOF
- id: minimist-08
  kind: rename
  project: minimist
  prompt: |-
    isNumber is a misleading name since it mostly gets strings. Rename it to looksNumeric.
  may_change: ['index.js', 'test/*', 'example/*', 'README.md', 'CHANGELOG.md']
  passes: |
    set -e
    if grep -rqw --include='*.js' isNumber index.js; then exit 1; fi
    node - <<'EOF'
    const parse = require('./'), same = require('assert').deepStrictEqual;
    same(/function looksNumeric\b|looksNumeric\s*=/.test(require('fs').readFileSync('index.js', 'utf8')), true);
    same(parse(['--n', '3', '7', 'x', '--s=y']), {_: [7, 'x'], n: 3, s: 'y'});
    EOF
  calls:
  - - bash
    - command: |
        grep -rlw --include='*.js' isNumber . | xargs sed -i 's/\bisNumber\b/looksNumeric/g'
- id: minimist-09
  kind: question
  language: ru
  project: minimist
  prompt: |-
    Какая вспомогательная функция решает, что ключ вроде `__proto__` нужно пропустить и не записывать в результат?
  says: ['isConstructorOrProto']
  answer: 'Функция isConstructorOrProto.'
- id: minimist-10
  kind: question
  project: minimist
  prompt: |-
    What value does `level` end up with when the arguments are `--level=2.5e3`?
  says: ['(?<![\d.])2[, ]?500(?!\d)']
  answer: 'The number 2500.'
