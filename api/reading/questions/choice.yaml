# Model-labelled. None is among the cases that `tandem bench meanings` scores.
question: Which of several things does the user mean?
any_language: true
options:
  first:
    meaning: the first or the earliest one
    examples: [
      "Delete my first appointment on Monday.", "Move the first booking on 3 May by an hour.", "cancel my first call with Tom tomorrow",
      "Can you close the oldest ticket?", "Which order is the earliest?", "Postpone the first lesson of the day.",
      "Rename the first entry.", "Pay the oldest invoice.", "Push my first session with Ana on June 2 back by 15 minutes",
      "When is my first shift?", "can you remove my first booking on 9 April", "Shift the earliest delivery to Friday.",
      "Sag meinen ersten Termin am Montag ab.", "Lösche die älteste Notiz.", "Annule mon premier rendez-vous de demain.",
      "Cancela mi primera cita del lunes.", "Sposta il primo appuntamento.", "Отмени мою первую встречу завтра.",
      "取消我明天的第一个会议。", "最初の予約をキャンセルして。", "Usuń najstarsze zgłoszenie.", "Cancele a primeira consulta.",
    ]
  last:
    meaning: the last, the latest or the most recent one
    examples: [
      "Delete my last message from Tom.", "Forward the latest note from Ana to Bo.", "Cancel my last appointment on Monday.",
      "Refund the most recent order.", "Reply to the newest message.", "What was my last payment?", "remove the last entry",
      "Can you archive the latest report about the budget?", "Move my final lesson on Friday by an hour.", "Undo the most recent booking.",
      "I need to get back to Kim's last message.", "Lösche die letzte Nachricht von Tom.", "Storniere die neueste Bestellung.",
      "Supprime le dernier message.", "Borra el último mensaje de Ana.", "Annulla l'ultimo ordine.", "Удали последнее письмо.",
      "删除最新的一条消息。", "最後の注文をキャンセルして。", "Apague a última mensagem.",
    ]
  next:
    meaning: the next one that is coming up
    examples: [
      "Cancel my next appointment.", "Rename the next yoga class to Stretching.", "Move the next delivery by a day.",
      "When is my next call with Tom?", "can you change the title of the next budget session", "Skip the upcoming lesson.",
      "Delete the next reminder.", "Shorten my next booking with Ana.", "Change the room of the next workshop to B2.",
      "Sag meinen nächsten Termin ab.", "Benenne die nächste Besprechung um.", "Annule mon prochain rendez-vous.",
      "Cancela mi próxima cita.", "Sposta il prossimo appuntamento.", "Отмени мою следующую встречу.", "取消我的下一个会议。",
      "次の予約をキャンセルして。", "Cancele a próxima consulta.",
    ]
  all:
    meaning: all of them, every one
    examples: [
      "Delete all of Tom's notes.", "Cancel all appointments for that day.", "Give every open ticket of Ana's to Bo.",
      "Mark all unpaid bills as paid.", "can you move all of Kim's tasks that are blocked to done", "Turn off all the lights.",
      "Remove everything from the list.", "Close each of their orders.", "We no longer need all of the drafts that Bo wrote.",
      "Hand all of Eva's accounts that are in trial over to Max.", "Cancel both bookings.", "Lösche alle Notizen von Tom.",
      "Annule toutes les commandes d'Ana.", "Cancela todas las citas de ese día.", "Chiudi tutti i ticket.",
      "Отмени все заказы Тома.", "取消他的所有订单。", "すべての予約をキャンセルして。", "Apague todas as notas.",
    ]
  coming:
    meaning: all that are still to come
    examples: [
      "Cancel all future appointments with Tom.", "Delete every upcoming lesson.", "Remove all my bookings from now on.",
      "can you drop all upcoming calls with them", "Call off all the sessions that are still ahead.", "Stop all future deliveries.",
      "Cancel any remaining visits.", "Sag alle künftigen Termine mit Tom ab.", "Annule tous les rendez-vous à venir.",
      "Cancela todas las citas futuras.", "Отмени все будущие встречи.", "取消以后所有的会议。", "今後の予約をすべてキャンセルして。",
    ]
  one:
    meaning: a thing that is named, or none
    examples: [
      "Cancel my appointment with Tom.", "Move the booking on 3 May by an hour.", "Set the status of Ana Ruiz to active.",
      "Add Bo as a new member.", "Turn on the kitchen light.", "Delete the note about the roof.", "Pay the bill.",
      "Book a table for next Friday.", "Pay the rent for next month.", "Pay it like last month.", "Read the file first.",
      "What did I spend last week?", "Schedule a call with Kim on June 2 at 10.", "Rename the yoga class to Stretching.",
      "Send Eva a message.", "He is leaving the team.", "Can you make that change?", "Thanks.", "How much does Max owe?",
      "I need to talk to Ana.", "Change her last name to Berg.", "Mark it as paid.", "She cannot come this week.",
      "Create a 1 hour session called Planning on May 5 at 3 with Tom", "Give 8 back on order 17.", "Postpone the delivery by one day.",
      "Sag den Termin mit Tom ab.", "Annule la commande d'Ana.", "Cancela la cita del lunes.", "Sposta l'appuntamento.",
      "Отмени заказ Тома.", "取消他的订单。", "予約をキャンセルして。", "Cancele a consulta.", "Trag einen Termin für Bo ein.",
    ]
