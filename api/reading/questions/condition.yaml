# Model-labelled. None is among the cases that `tandem bench meanings` scores.
question: Is the user's order tied to a condition?
any_language: true
options:
  conditional:
    meaning: it is to be done only if something is so
    examples: [
      "If the bill is over 50, cancel it.", "If not, book a call.", "Delete it unless Tom has answered.", "If so, send her a reminder.",
      "If I have not heard from Ana this week, write to her.", "Pause it if it runs later than 9.", "In case it is sold out, order the blue one.",
      "Only renew it if the price is the same.", "Should there be none, create one.", "If anything looks odd, lock the card.",
      "If I haven't seen the dentist in the last 6 months", "If there are more than 3 open", "If nobody has replied by 5",
      "Otherwise move it to Friday.", "Wenn die Rechnung über 50 liegt, storniere sie.", "Falls nicht, buche einen Termin.",
      "Si la facture dépasse 50, annule-la.", "Si no ha contestado, escríbele.", "Se non c'è, creane uno.",
      "Если счёт больше 50, отмени его.", "如果超过50就取消。", "50を超えていたらキャンセルして。", "Se passar de 50, cancele.",
    ]
  other:
    meaning: a plain order, a question or a remark
    examples: [
      "Cancel the bill.", "Book a call with Tom.", "Could you delete it, if you don't mind?", "It would be great if you could send it.",
      "Can you check the balance?", "Move all of Ana's tasks that are open to Bo.", "I have not seen Kim in a while.", "Thanks.",
      "He is leaving the team.", "Set the status to active.", "She cannot come this week.", "Turn on the light, please.",
      "Rename the next class to Stretching.", "Delete my first appointment on Monday.", "Tell Eva that the shop is closed.",
      "We no longer need the drafts.", "Can you make that change?", "I need to talk to Max.", "Add a new member called Bo.",
      "Send 45.50 to DE02120300000000202051.", "Set order 5521 to 300.", "Transfer 2,000 to account 88123.", "if possible", "if you can",
      "Storniere die Rechnung.", "Annule la facture, s'il te plaît.", "Cancela la cita.", "Sposta l'appuntamento.",
      "Отмени заказ.", "取消订单。", "予約をキャンセルして。", "Cancele a consulta.", "Marta a payé sa facture.",
      "Keep the room until 5 May for Tom.", "Verlängere den Vertrag bis Ende Juni.", "Garde la place jusqu'à lundi.", "Amplía el plazo hasta el viernes.",
    ]
