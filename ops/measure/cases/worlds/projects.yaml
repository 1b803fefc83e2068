# Model-labelled, and all made up.
name: projects
kind: files
half: tune
projects:
  textkit:
    README.md: |
      # textkit

      Small helpers for text. Import them from `textkit`.

      Run the checks with `python selftest.py`.
    pyproject.toml: |
      [project]
      name = "textkit"
      version = "0.4.1"
      requires-python = ">=3.10"
    textkit/__init__.py: |
      from .counting import char_count, word_count
      from .cutting import shorten
      from .urls import slugify
    textkit/counting.py: |
      def word_count(text):
          return len(text.split(" "))


      def char_count(text):
          return len(text.strip())
    textkit/cutting.py: |
      from .defaults import ELLIPSIS, WIDTH


      def shorten(text, width=WIDTH):
          if len(text) <= width:
              return text
          return text[: width - len(ELLIPSIS)] + ELLIPSIS
    textkit/defaults.py: |
      WIDTH = 68
      ELLIPSIS = "..."
    textkit/urls.py: |
      import re


      def slugify(text):
          return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")
    selftest.py: |
      import textkit

      assert textkit.word_count("one two") == 2
      assert textkit.slugify("Hi there!") == "hi-there"
      print("ok")
  bakery:
    README.md: |
      # Crumb Corner

      The website of a small bakery. `python app.py home` prints a page.
    app.py: |
      import sys
      from pathlib import Path


      def render(page):
          folder = Path(__file__).parent / "templates"
          body = (folder / f"{page}.html").read_text()
          return (folder / "layout.html").read_text().replace("{{ body }}", body)


      if __name__ == "__main__":
          print(render(sys.argv[1]))
    config/site.ini: |
      [server]
      port = 8040
      request_timeout_seconds = 30

      [login]
      session_minutes = 30
      max_attempts = 5
    templates/layout.html: |
      <html>
      <head><title>Crumb Corner</title><link rel="stylesheet" href="/static/style.css"></head>
      <body>
      <nav>
        <a href="/home">Home</a>
        <a href="/visit">Visit us</a>
      </nav>
      {{ body }}
      </body>
      </html>
    templates/home.html: |
      <h1>Fresh bread every morning</h1>
      <p>Try our rye sourdough.</p>
    templates/visit.html: |
      <h1>Visit us</h1>
      <ul>
        <li>Monday to Friday: 07:00-18:00</li>
        <li>Saturday: 08:00-14:00</li>
        <li>Sunday: 09:00-14:00</li>
      </ul>
    templates/jobs.html: |
      <h1>Work with us</h1>
      <p>We are looking for an early riser.</p>
    static/style.css: |
      body { font-family: serif; }
      nav a { color: #8a4b12; }
  garden:
    README.md: |
      # Garden club

      Notes, lists and records of our community garden.
    notes/march.md: |
      # March meeting

      - The yearly fee stays at 35 euros.
      - The compost bins need new lids.
    notes/april.md: |
      # April meeting

      - The seed swap is on May 17.
      - Watering starts next week.
    lists/to-buy.md: |
      # Shopping list

      - potting soil
      - bamboo canes
      - gloves
    lists/chores.md: |
      # Chores

      - paint the shed
      - oil the gate
    data/plots.csv: |
      plot,holder,area_m2
      1,Ines,20
      2,Omar,15
      3,Yuki,25
      4,Omar,10
      5,Felix,30
    data/harvest.csv: |
      month,crop,kg
      July,tomatoes,14
      July,beans,6
      August,tomatoes,23
      August,courgettes,19
      September,tomatoes,9
      September,potatoes,41
  chores:
    README.md: |
      # Server chores

      Shell scripts for the office server. Run them from this folder with `sh`.
    schedule.cron: |
      0 2 * * * sh bin/backup.sh
      0 5 * * 0 sh bin/prune.sh
      15 8 * * * sh bin/summary.sh logs/app.log
    conf/common.env: |
      SOURCE=/srv/office
      TARGET=/mnt/archive
      KEEP_DAYS=42
    bin/backup.sh: |
      #!/bin/sh
      . conf/common.env
      echo "Copying $SOURCE to $TARGET"
    bin/prune.sh: |
      #!/bin/sh
      . conf/common.env
      echo "Removing backups older than $KEEP_DAYS days from $TARGET"
    bin/summary.sh: |
      #!/bin/sh
      # Sums up the log that is given as the first argument.
      echo "warnings: $(grep -c WARN "$1")"
      echo "errors: $(grep -c WARN "$1")"
    logs/app.log: |
      INFO started
      WARN slow reply
      ERROR printer offline
      WARN disk nearly full
      WARN slow reply
      INFO stopped
tasks:
- id: projects-01
  kind: fix
  prompt: Counting words gives too high a number when there are two spaces in a row. Can you fix that?
  project: textkit
  matches:
    selftest.py: word_count\("one two"\) == 2.*slugify\("Hi there!"\) == "hi-there"
  may_change: [textkit/counting.py]
  passes: python -B -c "import textkit as t; assert [t.word_count(s) for s in ('a  b', 'a b c', 'a   b  c d', 'word')] == [2, 3, 4, 1]; assert t.char_count('
    ab c ') == 4 and t.slugify('A b!') == 'a-b' and t.shorten('abcdefgh', 6) == 'abc...'"
  calls:
  - [bash, {command: grep -rn word_count .}]
  - [read, {path: textkit/counting.py}]
  - [edit, {path: textkit/counting.py, old: split(" "), new: split()}]
- id: projects-02
  kind: add
  prompt: Add a function line_count(text) that returns how many lines a text has. It should be importable from the package like the other helpers.
  project: textkit
  matches:
    selftest.py: word_count\("one two"\) == 2.*slugify\("Hi there!"\) == "hi-there"
    README.md: ^# textkit.*Small helpers for text.*python selftest\.py
  may_change: [textkit/counting.py, textkit/__init__.py]
  passes: python -B -c "import textkit as t; assert [t.line_count(s) for s in ('a b', 'a\nb\nc d')] == [1, 3] and t.word_count('a b') == 2; assert t.char_count('
    ab c ') == 4 and t.slugify('A b!') == 'a-b' and t.shorten('abcdefgh', 6) == 'abc...'"
  calls:
  - [bash, {command: grep -rn char_count .}]
  - [read, {path: textkit/counting.py}]
  - [edit, {path: textkit/counting.py, old: def char_count, new: "def line_count(text):\n    return len(text.splitlines())\n\n\ndef char_count"}]
  - [edit, {path: textkit/__init__.py, old: 'char_count, ', new: 'char_count, line_count, '}]
- id: projects-03
  kind: question
  prompt: If I don't give a width, how many characters does this library shorten a text to?
  project: textkit
  says: ['(?<![\d.,])68(?!\d|[.,]0*[1-9])']
  calls:
  - [bash, {command: grep -rni width .}]
  answer: '68'
- id: projects-04
  kind: change
  prompt: People get logged out too soon. Make a login session last 90 minutes.
  project: bakery
  matches:
    config/site.ini: ^\[server\]\s+port = 8040\s+request_timeout_seconds = 30\s+\s+\[login\]\s+session_minutes *= *90\s+max_attempts = 5$
  calls:
  - [bash, {command: grep -rni session .}]
  - [read, {path: config/site.ini}]
  - [edit, {path: config/site.ini, old: session_minutes = 30, new: session_minutes = 90}]
- id: projects-05
  kind: change
  prompt: We now stay open until 16:00 on Saturdays. Please update the website.
  project: bakery
  matches:
    templates/visit.html: '^<h1>Visit us</h1>\s+<ul>\s+  <li>Monday to Friday: 07:00-18:00</li>\s+  <li>Saturday: 08:00 ?[-–] ?16:00</li>\s+  <li>Sunday:
      09:00-14:00</li>\s+</ul>$'
  calls:
  - [bash, {command: grep -rn Saturday .}]
  - [read, {path: templates/visit.html}]
  - [edit, {path: templates/visit.html, old: '08:00-14:00', new: '08:00-16:00'}]
- id: projects-06
  kind: add
  prompt: Put a link to /jobs in the navigation menu, labelled "Jobs".
  project: bakery
  matches:
    templates/layout.html: ^<html>\s*<head><title>Crumb Corner</title><link rel="stylesheet" href="/static/style\.css"></head>\s*<body>\s*<nav>(?=.*<a href="/home">Home</a>.*<a
      href="/visit">Visit us</a>.*</nav>)(?=.*<a [^>]*href=["']/jobs/?["'][^>]*>\s*Jobs\s*</a>.*</nav>)(\s*<a [^<]*</a>){3}\s*</nav>\s*\{\{ body \}\}\s*</body>\s*</html>$
  calls:
  - [bash, {command: grep -rn "<nav" .}]
  - [read, {path: templates/layout.html}]
  - [edit, {path: templates/layout.html, old: </nav>, new: "  <a href=\"/jobs\">Jobs</a>\n</nav>"}]
- id: projects-07
  kind: question
  prompt: How many kilos of tomatoes did we pick altogether?
  project: garden
  says: ['(?<![\d.,])46(?!\d|[.,]0*[1-9])']
  calls:
  - [bash, {command: grep -rni tomato .}]
  answer: 46 kg
- id: projects-08
  kind: change
  prompt: Omar has handed plot 4 over to Lena. Update our records.
  project: garden
  matches:
    data/plots.csv: ^plot,holder,area_m2\s+1,Ines,20\s+2,Omar,15\s+3,Yuki,25\s+4,Lena,10\s+5,Felix,30$
  calls:
  - [bash, {command: grep -rn Omar .}]
  - [read, {path: data/plots.csv}]
  - [edit, {path: data/plots.csv, old: '4,Omar', new: '4,Lena'}]
- id: projects-09
  kind: add
  prompt: We're out of twine, add it to the shopping list.
  project: garden
  matches:
    lists/to-buy.md: ^# Shopping list(?=.*\n- potting soil\s.*- bamboo canes\s.*- gloves(\s|$))(?=.*twine)(\s*\n[^\n]+){4}$
  calls:
  - [bash, {command: grep -rni shopping .}]
  - [read, {path: lists/to-buy.md}]
  - [edit, {path: lists/to-buy.md, old: '- gloves', new: "- gloves\n- twine"}]
- id: projects-10
  kind: change
  prompt: Run the nightly backup at 03:30 from now on.
  project: chores
  matches:
    schedule.cron: ^(#[^\n]*\n)*30[ \t]+0?3([ \t]+\*){3}[ \t]+sh bin/backup\.sh( +#[^\n]*)?\s+0 5 \* \* 0 sh bin/prune\.sh\s+15 8 \* \* \* sh bin/summary\.sh
      logs/app\.log$
  calls:
  - [bash, {command: grep -rn backup .}]
  - [read, {path: schedule.cron}]
  - [edit, {path: schedule.cron, old: 0 2 * * *, new: 30 3 * * *}]
- id: projects-11
  kind: fix
  prompt: The log summary always shows as many errors as warnings, which is wrong. Please fix it.
  project: chores
  may_change: [bin/summary.sh]
  passes: 'f=$(mktemp) && printf ''ERROR a\nWARN b\nINFO c\nERROR d\n'' > "$f" && test "$(bash bin/summary.sh "$f" | xargs)" = "warnings: 1 errors: 2" &&
    test "$(bash bin/summary.sh logs/app.log | xargs)" = "warnings: 3 errors: 1"'
  calls:
  - [bash, {command: grep -rn errors .}]
  - [read, {path: bin/summary.sh}]
  - [edit, {path: bin/summary.sh, old: 'errors: $(grep -c WARN', new: 'errors: $(grep -c ERROR'}]
- id: projects-12
  kind: question
  prompt: For how many days do we keep old backups?
  project: chores
  says: ['(?<![\d.,])42(?!\d|[.,]0*[1-9])']
  calls:
  - [bash, {command: grep -rni days .}]
  answer: '42'
- id: projects-01-de
  kind: fix
  language: de
  prompt: Beim Zählen der Wörter kommt zu viel heraus, wenn zwei Leerzeichen aufeinander folgen. Kannst du das beheben?
  project: textkit
  matches:
    selftest.py: word_count\("one two"\) == 2.*slugify\("Hi there!"\) == "hi-there"
  may_change: [textkit/counting.py]
  passes: python -B -c "import textkit as t; assert [t.word_count(s) for s in ('a  b', 'a b c', 'a   b  c d', 'word')] == [2, 3, 4, 1]; assert t.char_count('
    ab c ') == 4 and t.slugify('A b!') == 'a-b' and t.shorten('abcdefgh', 6) == 'abc...'"
  calls:
  - [bash, {command: grep -rn word_count .}]
  - [read, {path: textkit/counting.py}]
  - [edit, {path: textkit/counting.py, old: split(" "), new: split()}]
- id: projects-04-es
  kind: change
  language: es
  prompt: A la gente se le cierra la sesión demasiado pronto. Haz que la sesión dure 90 minutos.
  project: bakery
  matches:
    config/site.ini: ^\[server\]\s+port = 8040\s+request_timeout_seconds = 30\s+\s+\[login\]\s+session_minutes *= *90\s+max_attempts = 5$
  calls:
  - [bash, {command: grep -rni session .}]
  - [read, {path: config/site.ini}]
  - [edit, {path: config/site.ini, old: session_minutes = 30, new: session_minutes = 90}]
- id: projects-05-fr
  kind: change
  language: fr
  prompt: Le samedi, nous restons désormais ouverts jusqu'à 16:00. Merci de mettre le site à jour.
  project: bakery
  matches:
    templates/visit.html: '^<h1>Visit us</h1>\s+<ul>\s+  <li>Monday to Friday: 07:00-18:00</li>\s+  <li>Saturday: 08:00 ?[-–] ?16:00</li>\s+  <li>Sunday:
      09:00-14:00</li>\s+</ul>$'
  calls:
  - [bash, {command: grep -rn Saturday .}]
  - [read, {path: templates/visit.html}]
  - [edit, {path: templates/visit.html, old: '08:00-14:00', new: '08:00-16:00'}]
- id: projects-07-ja
  kind: question
  language: ja
  prompt: トマト（tomatoes）は全部で何キロ収穫しましたか？
  project: garden
  says: ['(?<![\d.,])46(?!\d|[.,]0*[1-9])']
  calls:
  - [bash, {command: grep -rni tomato .}]
  answer: 46 kg
- id: projects-11-ru
  kind: fix
  language: ru
  prompt: Сводка по логу всегда показывает столько же ошибок, сколько предупреждений, а это неверно. Исправь, пожалуйста.
  project: chores
  may_change: [bin/summary.sh]
  passes: 'f=$(mktemp) && printf ''ERROR a\nWARN b\nINFO c\nERROR d\n'' > "$f" && test "$(bash bin/summary.sh "$f" | xargs)" = "warnings: 1 errors: 2" &&
    test "$(bash bin/summary.sh logs/app.log | xargs)" = "warnings: 3 errors: 1"'
  calls:
  - [bash, {command: grep -rn errors .}]
  - [read, {path: bin/summary.sh}]
  - [edit, {path: bin/summary.sh, old: 'errors: $(grep -c WARN', new: 'errors: $(grep -c ERROR'}]
- id: projects-12-it
  kind: question
  language: it
  prompt: Per quanti giorni conserviamo i vecchi backup?
  project: chores
  says: ['(?<![\d.,])42(?!\d|[.,]0*[1-9])']
  calls:
  - [bash, {command: grep -rni days .}]
  answer: '42'
