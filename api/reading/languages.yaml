# What Tandem says to a user, or shows a model, in each language. A small model answers in the language of its advice.
# `go_ahead` ends a question, and `unchanged` an answer. `reminder` follows results, and the rest make up a worked example.
# Model-written.
# `counting` has the words from two to ten, which are read by language: `dos` is no number in Portuguese.
# `titles` stand before a surname.
en:
  titles: mr mrs ms miss dr
  go_ahead: Shall I go ahead?
  unchanged: Nothing has been changed.
  reminder: ["My request was:", "If a step is left, call the tool for it now.", "If all is done, give me the answer."]
  task: "Please {tool}: the one called {name}{values}."
  value: ", with {key} {value}"
  searching: The request has no {key}, so I search for the name in it, {name}.
  found: The {key} of {name} is {value}.
  done: That is done.
cs:
  titles: pan paní pana
  counting: dva|dvě tři čtyři pět šest sedm osm devět deset
  go_ahead: Mám to takto provést?
  unchanged: Nic nebylo změněno.
  reminder: ["Můj požadavek zněl:", "Pokud zbývá nějaký krok, zavolej teď příslušný nástroj.", "Pokud je vše hotovo, dej mi odpověď."]
  task: "Prosím {tool}: ten s názvem {name}{values}."
  value: ", s {key} {value}"
  searching: V požadavku chybí {key}, proto hledám uvedený název, {name}.
  found: Pro {name} je {key} {value}.
  done: Je to hotovo.
da:
  titles: hr fru
  counting: to tre fire fem seks syv otte ni ti
  go_ahead: Skal jeg udføre det sådan?
  unchanged: Intet er blevet ændret.
  reminder: ["Min anmodning var:", "Hvis der mangler et trin, så kald værktøjet til det nu.", "Hvis alt er gjort, så giv mig svaret."]
  task: "Vær sød at {tool}: den, der hedder {name}{values}."
  value: ", med {key} {value}"
  searching: Anmodningen har intet {key}, så jeg søger efter navnet i den, {name}.
  found: For {name} er {key} {value}.
  done: Det er gjort.
de:
  titles: herr herrn frau
  counting: zwei drei vier fünf sechs sieben acht neun zehn
  go_ahead: Soll ich das so ausführen?
  unchanged: Es wurde nichts geändert.
  reminder: ["Meine Anfrage war:", "Wenn noch ein Schritt fehlt, rufe jetzt das Werkzeug dafür auf.", "Wenn alles erledigt ist, gib mir die Antwort."]
  task: "Bitte {tool}: den Eintrag namens {name}{values}."
  value: ", mit {key} {value}"
  searching: Die Anfrage enthält keine {key}, also suche ich nach dem Namen darin, {name}.
  found: Die {key} von {name} ist {value}.
  done: Das ist erledigt.
es:
  titles: sr sra señor señora don doña
  counting: dos tres cuatro cinco seis siete ocho nueve diez
  go_ahead: ¿Sigo adelante con esto?
  unchanged: No se ha cambiado nada.
  reminder: ["Mi petición era:", "Si queda algún paso, llama ahora a la herramienta para ello.", "Si ya está todo hecho, dame la respuesta."]
  task: "Por favor, {tool}: el que se llama {name}{values}."
  value: ", con {key} {value}"
  searching: La petición no trae {key}, así que busco el nombre que contiene, {name}.
  found: El {key} de {name} es {value}.
  done: Ya está hecho.
fr:
  titles: m mme mlle monsieur madame
  counting: deux trois quatre cinq six sept huit neuf dix
  go_ahead: Dois-je procéder ainsi ?
  unchanged: Rien n'a été modifié.
  reminder: ["Ma demande était :", "S'il reste une étape, appelle maintenant l'outil qu'il faut.", "Si tout est fait, donne-moi la réponse."]
  task: "Merci de {tool} : celui qui s'appelle {name}{values}."
  value: ", avec {key} {value}"
  searching: La demande ne donne pas de {key}, donc je cherche le nom qu'elle contient, {name}.
  found: Le {key} de {name} est {value}.
  done: C'est fait.
it:
  titles: sig sig.ra signor signora
  counting: due tre quattro cinque sei sette otto nove dieci
  go_ahead: Devo procedere in questo modo?
  unchanged: Non è stato modificato nulla.
  reminder: ["La mia richiesta era:", "Se manca un passo, chiama ora lo strumento che serve.", "Se è tutto fatto, dammi la risposta."]
  task: "Per favore, {tool}: quello che si chiama {name}{values}."
  value: ", con {key} {value}"
  searching: La richiesta non contiene {key}, quindi cerco il nome che vi compare, {name}.
  found: Il {key} di {name} è {value}.
  done: Ho fatto.
ja:
  go_ahead: この内容で実行しますか？
  unchanged: 何も変更されていません。
  reminder: ["私の依頼は次のとおりです：", "残っている手順があれば、今そのツールを呼び出してください。", "すべて終わっていれば、答えを教えてください。"]
  task: "{tool} をお願いします：{name} という名前のもの{values}。"
  value: "、{key} は {value}"
  searching: 依頼に {key} がないので、そこにある名前 {name} で検索します。
  found: "{name} の {key} は {value} です。"
  done: 完了しました。
ko:
  go_ahead: 이대로 실행할까요?
  unchanged: 아무것도 변경되지 않았습니다.
  reminder: ["제 요청은 다음과 같습니다:", "남은 단계가 있으면 지금 그 도구를 호출하세요.", "모두 끝났으면 답을 알려 주세요."]
  task: "{tool} 부탁합니다: 이름이 {name}인 것{values}."
  value: ", {key} {value}"
  searching: 요청에 {key} 값이 없으므로 요청에 나온 이름 {name}을 검색합니다.
  found: "{name}의 {key} 값은 {value}입니다."
  done: 완료했습니다.
nl:
  titles: dhr mevr meneer mevrouw
  counting: twee drie vier vijf zes zeven acht negen tien
  go_ahead: Zal ik dit zo uitvoeren?
  unchanged: Er is niets gewijzigd.
  reminder: ["Mijn verzoek was:", "Als er nog een stap over is, roep daar nu de tool voor aan.", "Als alles klaar is, geef me dan het antwoord."]
  task: "Graag {tool}: die met de naam {name}{values}."
  value: ", met {key} {value}"
  searching: Het verzoek bevat geen {key}, dus zoek ik op de naam die erin staat, {name}.
  found: Het {key} van {name} is {value}.
  done: Dat is gebeurd.
pl:
  titles: pan pani pana panu
  counting: dwa|dwie trzy cztery pięć sześć siedem osiem dziewięć dziesięć
  go_ahead: Czy mam to tak wykonać?
  unchanged: Nic nie zostało zmienione.
  reminder: ["Moja prośba brzmiała:", "Jeśli został jakiś krok, wywołaj teraz odpowiednie narzędzie.", "Jeśli wszystko gotowe, podaj mi odpowiedź."]
  task: "Proszę {tool}: ten o nazwie {name}{values}."
  value: ", z {key} {value}"
  searching: W prośbie nie ma {key}, więc szukam podanej w niej nazwy, {name}.
  found: Dla {name} {key} to {value}.
  done: Zrobione.
pt:
  titles: sr sra seu dona
  counting: dois|duas três quatro cinco seis sete oito nove dez
  go_ahead: Devo prosseguir assim?
  unchanged: Nada foi alterado.
  reminder: ["O meu pedido era:", "Se faltar algum passo, chame agora a ferramenta para isso.", "Se estiver tudo feito, dê-me a resposta."]
  task: "Por favor, {tool}: o que se chama {name}{values}."
  value: ", com {key} {value}"
  searching: O pedido não traz {key}, por isso procuro o nome que ele contém, {name}.
  found: O {key} de {name} é {value}.
  done: Está feito.
ru:
  counting: два|две три четыре пять шесть семь восемь девять десять
  go_ahead: Выполнить это действие?
  unchanged: Ничего не было изменено.
  reminder: ["Моя просьба была такой:", "Если остался шаг, вызови сейчас нужный инструмент.", "Если всё сделано, дай мне ответ."]
  task: "Пожалуйста, {tool}: запись с названием {name}{values}."
  value: ", где {key} {value}"
  searching: В просьбе нет {key}, поэтому я ищу указанное в ней название, {name}.
  found: У {name} значение {key} равно {value}.
  done: Готово.
sv:
  titles: herr fru
  counting: två tre fyra fem sex sju åtta nio tio
  go_ahead: Ska jag utföra det så?
  unchanged: Ingenting har ändrats.
  reminder: ["Min begäran var:", "Om ett steg återstår, anropa verktyget för det nu.", "Om allt är klart, ge mig svaret."]
  task: "Var snäll och {tool}: den som heter {name}{values}."
  value: ", med {key} {value}"
  searching: Begäran saknar {key}, så jag söker efter namnet i den, {name}.
  found: För {name} är {key} {value}.
  done: Det är klart.
tr:
  titles: bay bayan
  counting: iki üç dört beş altı yedi sekiz dokuz on
  go_ahead: Bu şekilde devam edeyim mi?
  unchanged: Hiçbir şey değiştirilmedi.
  reminder: ["İsteğim şuydu:", "Kalan bir adım varsa, şimdi onun aracını çağır.", "Her şey bittiyse bana cevabı ver."]
  task: "Lütfen {tool}: adı {name} olan{values}."
  value: ", {key} {value} ile"
  searching: İstekte {key} yok, bu yüzden içindeki adı arıyorum, {name}.
  found: "{name} için {key} değeri {value}."
  done: Tamamlandı.
uk:
  titles: пан пані
  counting: два|дві три чотири п'ять шість сім вісім дев'ять десять
  go_ahead: Виконати цю дію?
  unchanged: Нічого не було змінено.
  reminder: ["Моє прохання було таким:", "Якщо залишився крок, виклич зараз потрібний інструмент.", "Якщо все зроблено, дай мені відповідь."]
  task: "Будь ласка, {tool}: запис із назвою {name}{values}."
  value: ", де {key} {value}"
  searching: У проханні немає {key}, тому я шукаю вказану в ньому назву, {name}.
  found: У {name} значення {key} дорівнює {value}.
  done: Зроблено.
zh:
  go_ahead: 要照此执行吗？
  unchanged: 没有做任何更改。
  reminder: ["我的请求是：", "如果还有步骤没做，现在就调用相应的工具。", "如果都完成了，请给我答复。"]
  task: "请 {tool}：名为 {name} 的那个{values}。"
  value: "，{key} 为 {value}"
  searching: 请求里没有 {key}，所以我搜索其中的名称 {name}。
  found: "{name} 的 {key} 是 {value}。"
  done: 已经完成。
