# Model-labelled.
question: Does the user make an exception?
any_language: true
options:
  excepting:
    meaning: all but some, which are to be spared
    examples: [
      "Delete all notes except the one about the roof.", "Cancel all appointments but the dentist.", "Close every ticket apart from Ana's.",
      "Archive all mails other than those from Tom.", "Turn off all the lights except in the kitchen.", "Remove everything but the milk.",
      "Mark all bills as paid, except for the rent.", "Delete all drafts that are not mine.", "Cancel all bookings, but keep Friday's.",
      "Move all tasks to done besides the blocked ones.", "Clear all entries, excluding today's.", "delete them all except the last one",
      "Lösche alle Notizen außer der über das Dach.", "Sag alle Termine ab, bis auf den Zahnarzt.", "Supprime toutes les notes sauf celle du toit.",
      "Annule toutes les commandes à part celle d'Ana.", "Borra todas las notas excepto la del tejado.", "Cancela todas las citas menos la del lunes.",
      "Chiudi tutti i ticket tranne quello di Ana.", "Apague todas as notas, exceto a primeira.", "Verwijder alle notities behalve die van Tom.",
      "Usuń wszystkie notatki oprócz tej o dachu.", "Удали все заметки, кроме последней.", "除了汤姆的以外，删除所有笔记。", "歯医者以外の予約を全部キャンセルして。",
    ]
  whole:
    meaning: no exception
    examples: [
      "Delete all notes about the roof.", "Cancel all appointments with the dentist.", "Close every ticket of Ana's.",
      "Archive all mails from Tom.", "Turn off all the lights in the kitchen.", "Remove everything from the list.",
      "Mark all unpaid bills as paid.", "Delete all drafts that are mine.", "Cancel all bookings for Friday.", "Cancel all future lessons.",
      "Move all tasks that are blocked to done.", "Give all of Kim's open orders to Bo.", "delete them all", "Can you make that change?",
      "We no longer need all of the drafts that Bo wrote.", "He is away, so hand over all his shifts.", "Thanks.",
      "None of them has paid.", "Nobody has answered in time.", "She cannot come this week.", "Keiner hat bezahlt.", "Aucun n'a répondu.",
      "Ninguno ha confirmado.", "Nessuno ha risposto.", "Nenhum cliente confirmou.",
      "Lösche alle Notizen über das Dach.", "Sag alle Termine beim Zahnarzt ab.", "Supprime toutes les notes sur le toit.",
      "Annule toutes les commandes d'Ana.", "Borra todas las notas del tejado.", "Cancela todas las citas del lunes.",
      "Chiudi tutti i ticket di Ana.", "Apague todas as notas de ontem.", "Verwijder alle notities van Tom.",
      "Usuń wszystkie notatki o dachu.", "Удали все заметки Тома.", "删除汤姆的所有笔记。", "歯医者の予約を全部キャンセルして。",
    ]
