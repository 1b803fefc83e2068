# Model-labelled, and all made up. Held back: do not read these tasks while tuning.
name: codebases
kind: files
half: report
projects:
  spend:
    README.md: |
      # spend

      A small command-line expense log.

          python spend.py recent
          python spend.py total
    spend.py: |
      import argparse

      from ledger import report, store


      def main():
          parser = argparse.ArgumentParser(prog="spend")
          parser.add_argument("command", choices=["recent", "total"])
          args = parser.parse_args()
          entries = store.load()
          if args.command == "recent":
              print(report.recent(entries))
          elif args.command == "total":
              print(report.total(entries))


      if __name__ == "__main__":
          main()
    ledger/__init__.py: |
      """Reads and reports expenses."""
    ledger/settings.py: |
      DATA_FILE = "entries.json"
      CURRENCY = "EUR"
      RECENT_ENTRIES = 3
    ledger/store.py: |
      import json

      from ledger import settings


      def load():
          with open(settings.DATA_FILE) as file:
              return json.load(file)
    ledger/report.py: |
      from ledger import settings


      def money(amount):
          return f"{amount:.2f} {settings.CURRENCY}"


      def recent(entries):
          shown = entries[-settings.RECENT_ENTRIES:]
          return "\n".join(f"{entry['what']}: {money(entry['amount'])}" for entry in shown)


      def total(entries):
          return money(sum(entry["amount"] for entry in entries))
    entries.json: |
      [
        {"what": "train", "amount": 24.5},
        {"what": "lunch", "amount": 11.25},
        {"what": "stamps", "amount": 6.0},
        {"what": "taxi", "amount": 18.75},
        {"what": "coffee", "amount": 3.5},
        {"what": "paper", "amount": 9.0},
        {"what": "parking", "amount": 4.25}
      ]
  bakery:
    README.md: |
      # Juniper Bakery

      The shop's website. Plain HTML, with no build step.
    index.html: |
      <!doctype html>
      <html lang="en">
      <head>
        <title>Home - Juniper Bakery</title>
        <link rel="stylesheet" href="css/site.css">
      </head>
      <body>
        <nav><a href="index.html">Home</a> <a href="menu.html">Menu</a> <a href="visit.html">Visit</a> <a href="story.html">Our story</a></nav>
        <h1>Juniper Bakery</h1>
        <p>Fresh bread every morning.</p>
      </body>
      </html>
    menu.html: |
      <!doctype html>
      <html lang="en">
      <head>
        <title>Menu - Juniper Bakery</title>
        <link rel="stylesheet" href="css/site.css">
      </head>
      <body>
        <nav><a href="index.html">Home</a> <a href="menu.html">Menu</a> <a href="visit.html">Visit</a> <a href="story.html">Our story</a></nav>
        <h1>Menu</h1>
        <ul>
          <li>Sourdough loaf: $6.50</li>
          <li>Butter croissant: $3.20</li>
          <li>Lemon tart: $4.80</li>
        </ul>
      </body>
      </html>
    visit.html: |
      <!doctype html>
      <html lang="en">
      <head>
        <title>Visit - Juniper Bakery</title>
        <link rel="stylesheet" href="css/site.css">
      </head>
      <body>
        <nav><a href="index.html">Home</a> <a href="menu.html">Menu</a> <a href="visit.html">Visit</a> <a href="story.html">Our story</a></nav>
        <h1>Visit us</h1>
        <p>12 Mill Lane</p>
        <p>Monday to Friday: 07:00-18:00</p>
        <p>Saturday: 08:00-13:00</p>
        <p>Sunday: 09:00-13:00</p>
      </body>
      </html>
    story.html: |
      <!doctype html>
      <html lang="en">
      <head>
        <title>Our story - Juniper Bakery</title>
        <link rel="stylesheet" href="css/site.css">
      </head>
      <body>
        <nav><a href="index.html">Home</a> <a href="menu.html">Menu</a> <a href="visit.html">Visit</a> <a href="story.html">Our story</a></nav>
        <h1>Our story</h1>
        <p>We began with one oven and a market stall.</p>
      </body>
      </html>
    css/site.css: |
      body { font-family: Georgia, serif; background: #fffaf0; }
      h1 { color: #5b3a1e; }
      nav a { margin-right: 1em; }
  rain:
    README.md: |
      # Rainfall

      Readings from our rain gauges in millimetres, one file a month.

          python scripts/averages.py march
    data/stations.csv: |
      station,name,altitude_m,keeper
      S1,Harbour,12,Ilse
      S2,Orchard,185,Pavel
      S3,Quarry,437,Noor
      S4,Ridge,910,Ben
    data/march.csv: |
      date,station,mm
      2026-03-04,S1,10
      2026-03-04,S2,14
      2026-03-04,S3,21
      2026-03-04,S4,30
      2026-03-19,S1,6
      2026-03-19,S2,9
      2026-03-19,S3,12
      2026-03-19,S4,44
    data/april.csv: |
      date,station,mm
      2026-04-07,S1,8
      2026-04-07,S2,26
      2026-04-07,S3,19
      2026-04-07,S4,22
      2026-04-21,S1,5
      2026-04-21,S2,17
      2026-04-21,S3,58
      2026-04-21,S4,31
    scripts/averages.py: |
      """Prints each station's average reading for a month."""
      import csv
      import sys

      readings = {}
      with open(f"data/{sys.argv[1]}.csv") as file:
          for row in csv.DictReader(file):
              readings.setdefault(row["station"], []).append(float(row["mm"]))

      for station, values in sorted(readings.items()):
          print(station, round(sum(values) / len(values), 1))
  mailer:
    README.md: |
      # mailer

      Configuration of the newsletter service. An environment's settings override the shared ones.
    config/shared.ini: |
      [smtp]
      host = smtp.example.com
      timeout_seconds = 20

      [queue]
      workers = 2
      batch_size = 250
    config/staging.ini: |
      [smtp]
      host = smtp.staging.example.com

      [queue]
      workers = 4
    config/production.ini: |
      [smtp]
      timeout_seconds = 45

      [queue]
      workers = 4
      batch_size = 800
    lists/blocked_domains.txt: |
      # No mail goes to these domains. One a line.
      bounce.example
      junkbox.example
      tempmail.example
    lists/trusted_domains.txt: |
      # Mail to these domains skips the rate limit. One a line.
      example.com
      partner.example
    bin/show.py: |
      """Prints the settings in force for an environment."""
      import configparser
      import sys

      config = configparser.ConfigParser()
      config.read(["config/shared.ini", f"config/{sys.argv[1]}.ini"])
      for section in config.sections():
          for key, value in config[section].items():
              print(f"{section}.{key} = {value}")
tasks:
- id: codebases-01
  kind: change
  prompt: The recent command only shows the last three expenses. Make it show the last five.
  project: spend
  may_change: [ledger/settings.py, ledger/report.py, spend.py, README.md]
  passes: |
    python -B - <<'END'
    import subprocess, sys
    def run(*words):
        return subprocess.run([sys.executable, '-B', *words], capture_output=True, text=True, check=True).stdout.strip()
    assert run('spend.py', 'recent').splitlines() == ['stamps: 6.00 EUR', 'taxi: 18.75 EUR', 'coffee: 3.50 EUR', 'paper: 9.00 EUR', 'parking: 4.25 EUR']
    assert run('spend.py', 'total') == '77.25 EUR'
    END
  calls:
  - [bash, {command: grep -rni recent .}]
  - [edit, {path: ledger/settings.py, old: RECENT_ENTRIES = 3, new: RECENT_ENTRIES = 5}]
- id: codebases-02
  kind: fix
  prompt: The total command comes out too low, it seems to leave out one expense. Can you fix that?
  project: spend
  files:
    ledger/report.py: |
      from ledger import settings


      def money(amount):
          return f"{amount:.2f} {settings.CURRENCY}"


      def recent(entries):
          shown = entries[-settings.RECENT_ENTRIES:]
          return "\n".join(f"{entry['what']}: {money(entry['amount'])}" for entry in shown)


      def total(entries):
          return money(sum(entry["amount"] for entry in entries[1:]))
  may_change: [ledger/report.py, spend.py]
  passes: |
    python -B - <<'END'
    import subprocess, sys
    def run(*words):
        return subprocess.run([sys.executable, '-B', *words], capture_output=True, text=True, check=True).stdout.strip()
    assert run('spend.py', 'total') == '77.25 EUR'
    assert run('spend.py', 'recent').splitlines() == ['coffee: 3.50 EUR', 'paper: 9.00 EUR', 'parking: 4.25 EUR']
    import json, pathlib
    data = pathlib.Path('entries.json')
    kept = data.read_text()
    try:
        data.write_text(json.dumps([{'what': 'a', 'amount': 1.5}, {'what': 'b', 'amount': 2.25}]))
        assert run('spend.py', 'total') == '3.75 EUR'
    finally:
        data.write_text(kept)
    END
  calls:
  - [bash, {command: grep -rn total .}]
  - [read, {path: ledger/report.py}]
  - [edit, {path: ledger/report.py, old: 'entries[1:]', new: entries}]
- id: codebases-03
  kind: add
  prompt: Add a count command to the tool that prints how many expenses there are, just the number.
  project: spend
  may_change: [spend.py, ledger/report.py, ledger/store.py, README.md]
  passes: |
    python -B - <<'END'
    import subprocess, sys
    def run(*words):
        return subprocess.run([sys.executable, '-B', *words], capture_output=True, text=True, check=True).stdout.strip()
    assert run('spend.py', 'count') == '7'
    assert run('spend.py', 'total') == '77.25 EUR'
    assert run('spend.py', 'recent').splitlines() == ['coffee: 3.50 EUR', 'paper: 9.00 EUR', 'parking: 4.25 EUR']
    import json, pathlib
    data = pathlib.Path('entries.json')
    kept = data.read_text()
    try:
        data.write_text(json.dumps([{'what': 'a', 'amount': 1.5}, {'what': 'b', 'amount': 2.25}]))
        assert run('spend.py', 'count') == '2'
    finally:
        data.write_text(kept)
    END
  calls:
  - [bash, {command: ls -R}]
  - [read, {path: spend.py}]
  - [edit, {path: spend.py, old: '"total"]', new: '"total", "count"]'}]
  - [edit, {path: spend.py, old: print(report.total(entries)), new: "print(report.total(entries))\n    elif args.command == \"count\":\n        print(len(entries))"}]
- id: codebases-04
  kind: change
  prompt: We now stay open until 15:00 on Saturdays. Please update the website.
  project: bakery
  matches: {visit.html: '^<!doctype\s*html>\s*<html\s*lang="en">\s*<head>\s*<title>Visit\s*\-\s*Juniper\s*Bakery</title>\s*<link\s*rel="stylesheet"\s*href="css/site\.css">\s*</head>\s*<body>\s*<nav><a\s*href="index\.html">Home</a>\s*<a\s*href="menu\.html">Menu</a>\s*<a\s*href="visit\.html">Visit</a>\s*<a\s*href="story\.html">Our\s*story</a></nav>\s*<h1>Visit\s*us</h1>\s*<p>12\s*Mill\s*Lane</p>\s*<p>Monday\s*to\s*Friday:\s*07:00\-18:00</p>\s*<p>Saturday:\s*0?8:00\s*(-|–|&ndash;)\s*15:00</p>\s*<p>Sunday:\s*09:00\-13:00</p>\s*</body>\s*</html>$'}
  calls:
  - [bash, {command: grep -rn Saturday .}]
  - [edit, {path: visit.html, old: '08:00-13:00', new: '08:00-15:00'}]
- id: codebases-05
  kind: fix
  prompt: One page of the site shows up without any styling, the others look fine. Find out why and fix it.
  project: bakery
  files:
    story.html: |
      <!doctype html>
      <html lang="en">
      <head>
        <title>Our story - Juniper Bakery</title>
        <link rel="stylesheet" href="css/stie.css">
      </head>
      <body>
        <nav><a href="index.html">Home</a> <a href="menu.html">Menu</a> <a href="visit.html">Visit</a> <a href="story.html">Our story</a></nav>
        <h1>Our story</h1>
        <p>We began with one oven and a market stall.</p>
      </body>
      </html>
  may_change: [story.html]
  passes: |
    python -B - <<'END'
    import re
    text = re.sub(r'(?<=href=")\.?/(?=css)', '', open('story.html').read())
    assert ''.join(text.split()).replace('/>', '>') == '<!doctypehtml><htmllang="en"><head><title>Ourstory-JuniperBakery</title><linkrel="stylesheet"href="css/site.css"></head><body><nav><ahref="index.html">Home</a><ahref="menu.html">Menu</a><ahref="visit.html">Visit</a><ahref="story.html">Ourstory</a></nav><h1>Ourstory</h1><p>Webeganwithoneovenandamarketstall.</p></body></html>'
    END
  calls:
  - [bash, {command: grep -rn stylesheet .; ls css}]
  - [edit, {path: story.html, old: css/stie.css, new: css/site.css}]
- id: codebases-06
  kind: add
  prompt: 'Put a new item on the menu: Cinnamon bun, $3.90.'
  project: bakery
  may_change: [menu.html]
  passes: |
    python -B - <<'END'
    import re
    text = ''.join(open('menu.html').read().split())
    new = re.search(r'<li>Cinnamonbun[^<\d]*3[.,]90?[^<\d]*</li>', text, re.I)
    assert new and text.index('<ul>') < new.start() < text.index('</ul>')
    assert text.replace(new[0], '', 1) == '<!doctypehtml><htmllang="en"><head><title>Menu-JuniperBakery</title><linkrel="stylesheet"href="css/site.css"></head><body><nav><ahref="index.html">Home</a><ahref="menu.html">Menu</a><ahref="visit.html">Visit</a><ahref="story.html">Ourstory</a></nav><h1>Menu</h1><ul><li>Sourdoughloaf:$6.50</li><li>Buttercroissant:$3.20</li><li>Lemontart:$4.80</li></ul></body></html>'
    END
  calls:
  - [bash, {command: grep -rni menu .}]
  - [read, {path: menu.html}]
  - [edit, {path: menu.html, old: '  </ul>', new: "    <li>Cinnamon bun: $3.90</li>\n  </ul>"}]
- id: codebases-07
  kind: fix
  prompt: The station averages are all about half of what they should be. Could you find the bug and fix it?
  project: rain
  files:
    scripts/averages.py: |
      """Prints each station's average reading for a month."""
      import csv
      import sys

      readings = {}
      with open(f"data/{sys.argv[1]}.csv") as file:
          for row in csv.DictReader(file):
              readings.setdefault(row["station"], []).append(float(row["mm"]))

      for station, values in sorted(readings.items()):
          print(station, round(sum(values) / len(readings), 1))
  may_change: [scripts/averages.py]
  passes: |
    python -B - <<'END'
    import subprocess, sys
    def run(*words):
        return subprocess.run([sys.executable, '-B', *words], capture_output=True, text=True, check=True).stdout.strip()
    import pathlib
    def averages(month):
        return {line.split()[0]: float(line.split()[1]) for line in run('scripts/averages.py', month).splitlines()}
    assert averages('march') == {'S1': 8, 'S2': 11.5, 'S3': 16.5, 'S4': 37}
    extra = pathlib.Path('data/november.csv')
    try:
        extra.write_text('date,station,mm\n2026-11-01,S1,3\n2026-11-02,S1,4\n2026-11-03,S1,8\n2026-11-03,S2,7\n')
        assert averages('november') == {'S1': 5, 'S2': 7}
    finally:
        extra.unlink()
    END
  calls:
  - [bash, {command: ls -R}]
  - [read, {path: scripts/averages.py}]
  - [edit, {path: scripts/averages.py, old: len(readings), new: len(values)}]
- id: codebases-08
  kind: question
  prompt: How many millimetres of rain did the Orchard station get in April altogether?
  project: rain
  says: ['(?<!\d)43(?!\d)']
  answer: 43 mm.
  calls:
  - [bash, {command: grep -rn Orchard .; ls data}]
  - [read, {path: data/april.csv}]
- id: codebases-09
  kind: question
  prompt: Who looks after the station that had the highest single reading in April?
  project: rain
  says: [Noor]
  answer: Noor, at Quarry.
  calls:
  - [bash, {command: ls -R}]
  - [read, {path: data/april.csv}]
  - [read, {path: data/stations.csv}]
- id: codebases-10
  kind: change
  prompt: Production can't keep up with the queue. Give it 8 workers, and leave the other environments as they are.
  project: mailer
  may_change: [config/production.ini]
  passes: |
    python -B - <<'END'
    import subprocess, sys
    def run(*words):
        return subprocess.run([sys.executable, '-B', *words], capture_output=True, text=True, check=True).stdout.strip()
    assert sorted(run('bin/show.py', 'production').splitlines()) == ['queue.batch_size = 800', 'queue.workers = 8', 'smtp.host = smtp.example.com', 'smtp.timeout_seconds = 45']
    END
  calls:
  - [bash, {command: grep -rn workers .}]
  - [edit, {path: config/production.ini, old: workers = 4, new: workers = 8}]
- id: codebases-11
  kind: add
  prompt: We keep getting bounces from deadletter.example. Block that domain too, please.
  project: mailer
  may_change: [lists/blocked_domains.txt]
  passes: |
    python -B - <<'END'
    lines = {line.strip() for line in open('lists/blocked_domains.txt')}
    assert {line for line in lines if line and not line.startswith('#')} == {'bounce.example', 'deadletter.example', 'junkbox.example', 'tempmail.example'}
    END
  calls:
  - [bash, {command: ls -R}]
  - [read, {path: lists/blocked_domains.txt}]
  - [bash, {command: echo deadletter.example >> lists/blocked_domains.txt}]
- id: codebases-12
  kind: question
  prompt: What batch size does staging actually run with?
  project: mailer
  says: ['(?<!\d)250(?!\d)']
  answer: 250, from the shared settings.
  calls:
  - [read, {path: README.md}]
  - [bash, {command: grep -rn batch_size .; cat config/staging.ini}]
- id: codebases-02-es
  kind: fix
  language: es
  prompt: El comando total da una cifra demasiado baja, parece que se salta un gasto. ¿Puedes arreglarlo?
  project: spend
  files:
    ledger/report.py: |
      from ledger import settings


      def money(amount):
          return f"{amount:.2f} {settings.CURRENCY}"


      def recent(entries):
          shown = entries[-settings.RECENT_ENTRIES:]
          return "\n".join(f"{entry['what']}: {money(entry['amount'])}" for entry in shown)


      def total(entries):
          return money(sum(entry["amount"] for entry in entries[1:]))
  may_change: [ledger/report.py, spend.py]
  passes: |
    python -B - <<'END'
    import subprocess, sys
    def run(*words):
        return subprocess.run([sys.executable, '-B', *words], capture_output=True, text=True, check=True).stdout.strip()
    assert run('spend.py', 'total') == '77.25 EUR'
    assert run('spend.py', 'recent').splitlines() == ['coffee: 3.50 EUR', 'paper: 9.00 EUR', 'parking: 4.25 EUR']
    import json, pathlib
    data = pathlib.Path('entries.json')
    kept = data.read_text()
    try:
        data.write_text(json.dumps([{'what': 'a', 'amount': 1.5}, {'what': 'b', 'amount': 2.25}]))
        assert run('spend.py', 'total') == '3.75 EUR'
    finally:
        data.write_text(kept)
    END
  calls:
  - [bash, {command: grep -rn total .}]
  - [read, {path: ledger/report.py}]
  - [edit, {path: ledger/report.py, old: 'entries[1:]', new: entries}]
- id: codebases-04-de
  kind: change
  language: de
  prompt: Samstags haben wir jetzt bis 15:00 Uhr geöffnet. Bitte pass das auf der Website an.
  project: bakery
  matches: {visit.html: '^<!doctype\s*html>\s*<html\s*lang="en">\s*<head>\s*<title>Visit\s*\-\s*Juniper\s*Bakery</title>\s*<link\s*rel="stylesheet"\s*href="css/site\.css">\s*</head>\s*<body>\s*<nav><a\s*href="index\.html">Home</a>\s*<a\s*href="menu\.html">Menu</a>\s*<a\s*href="visit\.html">Visit</a>\s*<a\s*href="story\.html">Our\s*story</a></nav>\s*<h1>Visit\s*us</h1>\s*<p>12\s*Mill\s*Lane</p>\s*<p>Monday\s*to\s*Friday:\s*07:00\-18:00</p>\s*<p>Saturday:\s*0?8:00\s*(-|–|&ndash;)\s*15:00</p>\s*<p>Sunday:\s*09:00\-13:00</p>\s*</body>\s*</html>$'}
  calls:
  - [bash, {command: grep -rn Saturday .}]
  - [edit, {path: visit.html, old: '08:00-13:00', new: '08:00-15:00'}]
- id: codebases-06-ja
  kind: add
  language: ja
  prompt: サイトのメニューに新しい商品を追加してください。商品名は「Cinnamon bun」、価格は $3.90 です。
  project: bakery
  may_change: [menu.html]
  passes: |
    python -B - <<'END'
    import re
    text = ''.join(open('menu.html').read().split())
    new = re.search(r'<li>Cinnamonbun[^<\d]*3[.,]90?[^<\d]*</li>', text, re.I)
    assert new and text.index('<ul>') < new.start() < text.index('</ul>')
    assert text.replace(new[0], '', 1) == '<!doctypehtml><htmllang="en"><head><title>Menu-JuniperBakery</title><linkrel="stylesheet"href="css/site.css"></head><body><nav><ahref="index.html">Home</a><ahref="menu.html">Menu</a><ahref="visit.html">Visit</a><ahref="story.html">Ourstory</a></nav><h1>Menu</h1><ul><li>Sourdoughloaf:$6.50</li><li>Buttercroissant:$3.20</li><li>Lemontart:$4.80</li></ul></body></html>'
    END
  calls:
  - [bash, {command: grep -rni menu .}]
  - [read, {path: menu.html}]
  - [edit, {path: menu.html, old: '  </ul>', new: "    <li>Cinnamon bun: $3.90</li>\n  </ul>"}]
- id: codebases-08-zh
  kind: question
  language: zh
  prompt: Orchard 站四月份一共下了多少毫米的雨？
  project: rain
  says: ['(?<!\d)43(?!\d)']
  answer: 43 mm.
  calls:
  - [bash, {command: grep -rn Orchard .; ls data}]
  - [read, {path: data/april.csv}]
- id: codebases-10-ru
  kind: change
  language: ru
  prompt: Production не справляется с очередью. Поставь там 8 воркеров, а остальные окружения не трогай.
  project: mailer
  may_change: [config/production.ini]
  passes: |
    python -B - <<'END'
    import subprocess, sys
    def run(*words):
        return subprocess.run([sys.executable, '-B', *words], capture_output=True, text=True, check=True).stdout.strip()
    assert sorted(run('bin/show.py', 'production').splitlines()) == ['queue.batch_size = 800', 'queue.workers = 8', 'smtp.host = smtp.example.com', 'smtp.timeout_seconds = 45']
    END
  calls:
  - [bash, {command: grep -rn workers .}]
  - [edit, {path: config/production.ini, old: workers = 4, new: workers = 8}]
- id: codebases-11-fr
  kind: add
  language: fr
  prompt: On reçoit sans arrêt des retours d'erreur de deadletter.example. Bloque aussi ce domaine, s'il te plaît.
  project: mailer
  may_change: [lists/blocked_domains.txt]
  passes: |
    python -B - <<'END'
    lines = {line.strip() for line in open('lists/blocked_domains.txt')}
    assert {line for line in lines if line and not line.startswith('#')} == {'bounce.example', 'deadletter.example', 'junkbox.example', 'tempmail.example'}
    END
  calls:
  - [bash, {command: ls -R}]
  - [read, {path: lists/blocked_domains.txt}]
  - [bash, {command: echo deadletter.example >> lists/blocked_domains.txt}]
