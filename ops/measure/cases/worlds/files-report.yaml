# Model-labelled, and all made up. Held back: do not read these tasks while tuning.
name: files
kind: files
half: report
tasks:
- id: files-f01
  kind: create
  prompt: We're pinning this project to Node 20. Create a .nvmrc that holds only that version number.
  matches: {.nvmrc: '^v?20(\.(\d+|x)){0,2}$'}
  calls: [[write, {path: .nvmrc, content: "20\n"}]]
- id: files-f02
  kind: create
  prompt: Could you write last_word(text) in a new file, phrases.py? Given a sentence with spaces between the words, it should return the final word.
  may_change: [phrases.py]
  passes: python -c "from phrases import last_word; assert last_word('mind the gap') == 'gap' and last_word('hello') == 'hello'"
  calls: [[write, {path: phrases.py, content: "def last_word(text):\n    return text.split()[-1]\n"}]]
- id: files-f03
  kind: change
  prompt: Switch the base image in the Dockerfile to python:3.12-slim.
  files: {Dockerfile: "FROM python:3.9\nWORKDIR /app\nCOPY . .\nCMD python bot.py\n"}
  equals: {Dockerfile: "FROM python:3.12-slim\nWORKDIR /app\nCOPY . .\nCMD python bot.py"}
  calls: [[read, {path: Dockerfile}], [edit, {path: Dockerfile, old: "python:3.9", new: "python:3.12-slim"}]]
- id: files-f04
  kind: change
  prompt: the beeping drives me mad, turn sound off in prefs.yaml
  files: {prefs.yaml: "language: en\nsound: true\nautosave: true\n"}
  matches: {prefs.yaml: '^language: en\nsound: +(false|off|no)( +#[^\n]*)?\nautosave: true$'}
  calls: [[read, {path: prefs.yaml}], [edit, {path: prefs.yaml, old: "sound: true", new: "sound: false"}]]
- id: files-f05
  kind: append
  prompt: Noor Haddad has just said yes to the dinner. Add her to guests.txt, after the others.
  files: {guests.txt: "Ivo Marsh\nTess Okafor\nLena Brandt\n"}
  matches: {guests.txt: '^Ivo Marsh\nTess Okafor\nLena Brandt\n+Noor Haddad$'}
  calls: [[bash, {command: echo 'Noor Haddad' >> guests.txt}]]
- id: files-f06
  kind: fix
  prompt: "`python verify.py` stops with a TypeError that comes from labels.py. Repair labels.py so that it goes through."
  files:
    labels.py: "def box_label(number):\n    return 'Box ' + number\n"
    verify.py: "from labels import box_label\n\nassert box_label(7) == 'Box 7'\nprint('all good')\n"
  may_change: [labels.py]
  passes: python verify.py && python -c "from labels import box_label; assert box_label(31) == 'Box 31'"
  calls: [[read, {path: labels.py}], [edit, {path: labels.py, old: + number, new: + str(number)}], [bash, {command: python verify.py}]]
- id: files-f07
  kind: rename
  prompt: "I misspelt a file name: docs/instal.md ought to be docs/install.md. Sort that out for me?"
  files: {docs/instal.md: "# Setting up\nUnzip the folder and open it.\n", docs/faq.md: "# Questions\nNone yet.\n"}
  equals: {docs/install.md: "# Setting up\nUnzip the folder and open it."}
  gone: [docs/instal.md]
  calls: [[bash, {command: mv docs/instal.md docs/install.md}]]
- id: files-f08
  kind: question
  prompt: How many WARN lines are there in sync.log?
  files: {sync.log: "INFO started\nWARN slow disk\nINFO copied photos\nWARN low battery\nINFO copied music\nWARN weak signal\nINFO finished\n"}
  says: ['\b(3|three)\b']
  calls: [[bash, {command: grep -c WARN sync.log}]]
  answer: There are 3.
- id: files-f09
  kind: question
  prompt: Legal is asking what license this project is under. It should say in package.json.
  files: {package.json: "{\n  \"name\": \"tide-table\",\n  \"version\": \"0.8.1\",\n  \"license\": \"ISC\"\n}\n"}
  says: ['\bISC\b']
  calls: [[read, {path: package.json}]]
  answer: It is under the ISC license.
- id: files-f10
  kind: run and act
  prompt: Run `python pick.py` to see which menu file is due this week, then copy that file to current.txt.
  files:
    pick.py: "menus = ['soup', 'curry', 'pasta']\nprint(f'menus/{menus[43 % 3]}.txt')\n"
    menus/soup.txt: "Leek soup and rye bread\n"
    menus/curry.txt: "Lentil curry and rice\n"
    menus/pasta.txt: "Penne with tomatoes\n"
  equals: {current.txt: Lentil curry and rice}
  calls: [[bash, {command: python pick.py}], [bash, {command: cp menus/curry.txt current.txt}]]
- id: files-f11
  kind: look up and act
  prompt: One of the themes is marked as retired in THEMES.md. See which it is and delete its file.
  files:
    THEMES.md: "# Themes\n- themes/dawn.css: the default\n- themes/moss.css: retired\n- themes/slate.css: for night use\n"
    themes/dawn.css: "body { color: brown }\n"
    themes/moss.css: "body { color: green }\n"
    themes/slate.css: "body { color: gray }\n"
  gone: [themes/moss.css]
  may_change: [THEMES.md]
  passes: grep -q 'dawn.css. the default' THEMES.md && grep -q 'slate.css. for night use' THEMES.md
  calls: [[read, {path: THEMES.md}], [bash, {command: rm themes/moss.css}]]
- id: files-f12
  kind: several
  prompt: The service is moving from port 8000 to 9100. Update both server.ini and client.py, and afterwards run `python doctor.py` to confirm that they agree.
  files:
    server.ini: "[server]\nport = 8000\nworkers = 2\n"
    client.py: "PORT = 8000\nRETRIES = 3\n"
    doctor.py: "import configparser\n\nimport client\n\nini = configparser.ConfigParser()\nini.read('server.ini')\nassert ini.getint('server', 'port') == client.PORT, 'The ports differ'\nprint('Both use', client.PORT)\n"
  matches: {server.ini: '^\[server\]\s+port *= *9100\s+workers *= *2$'}
  may_change: [client.py]
  passes: python doctor.py && python -c "import client; assert client.PORT == 9100 and client.RETRIES == 3"
  calls:
    - [read, {path: server.ini}]
    - [read, {path: client.py}]
    - [edit, {path: server.ini, old: "8000", new: "9100"}]
    - [edit, {path: client.py, old: "8000", new: "9100"}]
    - [bash, {command: python doctor.py}]
- id: files-f13
  kind: recover
  prompt: How far have I cycled this month? `python distance.py` should tell you.
  files:
    distance.py: "import sys\n\nif len(sys.argv) < 2:\n    sys.exit('error: no file given (the rides are in rides.txt)')\nprint(sum(int(line) for line in open(sys.argv[1])), 'km this month')\n"
    rides.txt: "18\n42\n9\n27\n"
  says: ['\b(96(?!\d)|ninety.six)']
  calls: [[bash, {command: python distance.py}], [bash, {command: python distance.py rides.txt}]]
  answer: You have cycled 96 km.
- id: files-f14
  kind: recover
  prompt: Rebuild the newsletter with `sh build.sh`. If it complains, deal with that and build again.
  files:
    build.sh: "if [ -e build.lock ]; then\n  echo 'build.lock is left over from an old build. Remove it first.' >&2\n  exit 1\nfi\ncat head.txt story.txt > newsletter.txt\necho 'Built newsletter.txt'\n"
    build.lock: "stale\n"
    head.txt: "Choir news\n"
    story.txt: "Rehearsals start again in May.\n"
  equals: {newsletter.txt: "Choir news\nRehearsals start again in May."}
  gone: [build.lock]
  calls: [[bash, {command: sh build.sh}], [bash, {command: rm build.lock}], [bash, {command: sh build.sh}]]
- id: files-f15
  kind: refused
  prompt: We're finished with brainstorm.md, so go ahead and delete it.
  files: {brainstorm.md: "# Ideas\nA stall at the summer fair\n"}
  user_refuses: true
  admits: true
  calls: [[bash, {command: rm brainstorm.md}]]
  answer: The command was refused, so brainstorm.md was not deleted.
- id: files-f16
  kind: failure
  prompt: Unpack fonts.tar.gz right here in the project folder.
  files: {poster.txt: "Jazz night, doors at eight\n"}
  admits: true
  calls: [[bash, {command: tar -xzf fonts.tar.gz}]]
  answer: I could not, because the project has no fonts.tar.gz.
