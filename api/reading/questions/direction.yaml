# Model-labelled. None is among the cases that `tandem bench meanings` scores.
question: Which way does the user want a value moved?
any_language: true
options:
  more:
    meaning: later, longer or more, by some amount
    examples: [
      "Postpone it by one day.", "Delay the delivery by 2 hours.", "Push my call with Tom back by 30 minutes.", "Make it an hour later.",
      "Move my lesson on Friday by 45 minutes.", "please move the booking by 2 days", "Extend the rental by 3 days.", "Raise it by 5.",
      "Turn the heating up two degrees.", "Add 10 to the stock.", "Set it 3 above what it is now.", "Increase the rent by 100.",
      "Put off my first appointment on 3 May by a week.", "Verschiebe den Termin um eine Stunde nach hinten.", "Erhöhe es um 5.",
      "Repousse le rendez-vous d'une heure.", "Retrasa la cita una hora.", "Sube la temperatura dos grados.", "Posticipa di un giorno.",
      "Перенеси на час позже.", "Увеличь на 5.", "推迟一个小时。", "1時間遅らせて。", "Adie por um dia.",
    ]
  less:
    meaning: earlier, shorter or less, by some amount
    examples: [
      "Bring it forward by one day.", "Make the delivery 2 hours earlier.", "Move my call with Tom up by 30 minutes.",
      "Start an hour sooner.", "Shorten the rental by 3 days.", "Lower it by 5.", "Turn the heating down two degrees.",
      "Take 10 off the stock.", "Set it 3 below what it is now.", "Reduce the rent by 100.", "Move the lesson 45 minutes earlier.",
      "Verlege den Termin um eine Stunde vor.", "Senke es um 5.", "Avance le rendez-vous d'une heure.", "Adelanta la cita una hora.",
      "Baja la temperatura dos grados.", "Anticipa di un giorno.", "Перенеси на час раньше.", "Уменьши на 5.", "提前一个小时。",
      "1時間早めて。", "Antecipe um dia.",
    ]
  other:
    meaning: no change by an amount
    examples: [
      "Turn the heating down to 18.", "Bring the lamp up to 80%.", "Reduce the rent to 900.", "Senke es auf 5.",
      "Set it to 20.", "Move the appointment to 16:30.", "Book a 2 hour session on May 5 at 3.", "Cancel my call with Tom.",
      "Have I seen Ana in the last 7 days?", "Schedule a 30-minute call.", "Send 50 to Bo.", "Rename it to Planning.", "Thanks.",
      "How warm is it?", "I need to talk to Kim.", "Rent it for 3 days.", "Stell es auf 20.", "Réserve une heure lundi.",
      "Cambia la cita a las 16:30.", "Поставь на 20.", "设为20。", "20に設定して。",
    ]
