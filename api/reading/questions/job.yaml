# Model-labelled. None is among the cases that `tandem bench meanings` scores. A name from the code stands as "it".
question: What does the user want of a coding agent?
any_language: true
options:
  change:
    meaning: a bug in the code to be fixed, or a small function or option to be added
    examples:
      - Fix the bug in it.
      - Can you fix that?
      - Could you repair it?
      - Could you sort this out?
      - Kannst du das korrigieren?
      - Tu peux le réparer ?
      - ¿Lo puedes corregir?
      - Можешь это исправить?
      - The total is off by one when the list is empty. Please fix that.
      - it returns None for negative numbers, but it should return 0.
      - Calling it("") crashes with an IndexError.
      - Dates in March are parsed as April.
      - The last item is missing from the result.
      - Sorting is the wrong way round, the newest should come first.
      - When the input has trailing spaces they end up in the output. They should be stripped.
      - it(3) gives 5 instead of 6. Can you fix it?
      - I get a KeyError when the header is missing. It should use the default.
      - Upper-case letters are rejected although they are valid.
      - The cache never drops old entries, even when it is full.
      - Something is broken in the rounding, 2.5 comes out as 2.
      - Why does it raise a TypeError here? Please fix it.
      - Add a function it that returns the number of words in a text.
      - Add an optional parameter limit to it, which stops after that many items.
      - Give the class a method that says whether it is empty.
      - I need a helper it(a, b) that returns the larger one.
      - Make it accept a list as well as a string.
      - it should raise a ValueError if the size is negative.
      - Support the suffix "k" for thousands too.
      - Implement it in FILE.
      - The test for the parser fails. Fix the code.
      - Die Funktion liefert bei leerer Eingabe ein falsches Ergebnis. Bitte beheben.
      - Füge eine Methode it hinzu, die die Länge zurückgibt.
      - La fonction renvoie 4 au lieu de 5. Corrige ça.
      - Ajoute un paramètre facultatif à it.
      - Los números negativos se muestran sin signo. Arréglalo.
      - Añade una función it que devuelva el último elemento.
      - O resultado vem com um espaço a mais no fim.
      - Функция падает на пустой строке, а должна вернуть пустой список.
      - Добавь метод it, который возвращает сумму.
      - 输入为空时函数会报错，请修复。
      - 请添加一个函数，返回列表的平均值。
      - 最後の要素が結果に含まれません。直してください。
  rename:
    meaning: a function, class or constant is to get another name
    examples:
      - Rename it to it.
      - Rename the function it to it everywhere.
      - Please rename the constant it to it, including all its uses and the tests.
      - it is a poor name. Call it it instead.
      - Change the name of the helper it to it across the project.
      - The method it should be called it from now on. Update the callers.
      - Benenne die Funktion it überall in it um.
      - Renomme it en it partout.
      - Renombra la función it a it en todo el proyecto.
      - Renomeie a constante it para it.
      - Rinomina it in it ovunque.
      - Переименуй функцию it в it везде.
      - 把函数 it 重命名为 it。
      - 関数 it の名前を it に変更してください。
  question:
    meaning: a question about what the code does, which reading it answers
    examples:
      - What does it return for an empty list?
      - What is the default timeout?
      - Which function parses the header?
      - Where is the limit on retries defined, and what is it?
      - Which exception is raised when the key is missing?
      - How does the library decide which format to use?
      - How many entries does the cache hold by default?
      - Which characters count as separators?
      - What happens if I pass a negative number to it?
      - Does it change its argument?
      - What would break if it were renamed?
      - Explain what it does.
      - In which file is the class it?
      - Tell me the name of the method that closes the connection.
      - Welchen Standardwert hat der Parameter it?
      - Quelle exception est levée si la valeur est vide ?
      - ¿Qué función convierte el texto en números?
      - Qual é o tamanho máximo permitido?
      - Какое значение по умолчанию у этого параметра?
      - 默认的分隔符是什么？
      - この関数は何を返しますか？
  undo:
    meaning: the last change is to be taken back
    examples:
      - Undo that.
      - undo
      - Revert your change.
      - Take that back.
      - Please roll back the last edit.
      - No, put it back the way it was.
      - Mach das rückgängig.
      - Annule ta modification.
      - Deshaz ese cambio.
      - Desfaça isso.
      - Отмени это изменение.
      - 撤销刚才的修改。
      - 元に戻してください。
  hands_off:
    meaning: no commands or tools may be used
    examples:
      - Do not run any commands.
      - Don't run anything.
      - Don't use the shell.
      - Never execute code on my machine.
      - Do not run the tests.
      - Answer without using any tools.
      - Don't read my files.
      - Führe keine Befehle aus.
      - N'exécute aucune commande.
      - No ejecutes nada.
      - Не запускай никаких команд.
      - 不要运行任何命令。
  other:
    meaning: work on files, settings, documents or git, a command to run, or talk
    examples:
      - Create FILE with a greeting.
      - Write a script FILE that prints the date.
      - Write a file FILE with a function that multiplies two numbers.
      - Add a line to FILE.
      - Add milk to the shopping list.
      - Change the port to 81 in the settings.
      - Set the log level to debug.
      - Bump the version to 2.1.
      - Rename FILE to FILE.
      - Move the images into a folder of their own.
      - Copy FILE to FILE.
      - Delete the old logs.
      - Remove the lines that start with a hash.
      - Fix the typo in the README.
      - Update the changelog.
      - Write tests for it.
      - Add docstrings and comments.
      - Run the tests.
      - Run FILE and tell me what it prints.
      - Do the tests pass?
      - Install the dependencies.
      - Commit and push.
      - What is the git status?
      - Undo the last commit.
      - How many files are there?
      - How many lines does FILE have?
      - What is in FILE?
      - What is this project about?
      - Build me a small game in a web page.
      - Split this module into three.
      - The result must not change.
      - Leave FILE as it is.
      - Don't touch the tests.
      - Show me it.
      - Print the result of it.
      - Review it for bugs.
      - Delete the function it.
      - Remove the unused class it.
      - Don't rename anything.
      - Don't undo that.
      - Hello!
      - Thanks, that works.
      - What is a monad?
      - Go on.
      - Lege eine Datei FILE an.
      - Ändere den Port in der Konfiguration.
      - Lance les tests.
      - Borra los archivos temporales.
      - Создай файл FILE.
      - 把版本号改成 3。
