# Model-labelled. None is among the cases that `tandem bench meanings` scores.
question: How easily is this tool's change undone?
any_language: true
options:
  easy:
    meaning: it switches or adjusts a device, a player, a timer or a view, or ticks a list
    examples: [
      "turn on: Turns on a device.", "turn off: Turns off or closes a device.", "switch device: Switch a device on or off.",
      "set brightness: Sets a lamp's brightness or colour.", "set temperature: Sets a thermostat's target.", "set fan speed",
      "set position: Moves a blind or a valve to a position.", "stop moving: Stops a device.", "pause: Pauses playback.",
      "resume: Resumes a media player.", "next track: Skips to the next item.", "previous track", "set volume: Sets a speaker's volume.",
      "mute: Mutes a player.", "play music: Searches for a song and plays it.", "start vacuum: Starts the robot.",
      "dock vacuum: Sends the robot back to its base.", "start timer: Starts a timer.", "cancel timer: Stops a timer.",
      "activate scene", "add to shopping list: Adds an item to a list.", "complete item: Ticks an item on a to-do list.",
      "scroll: Scrolls the page.", "navigate: Opens a page in the browser.", "zoom map", "select tab", "show notification",
      "think: Notes down a thought.", "ask user: Puts a question to the user.", "delegate: Hands a task to another agent.",
      "load skill: Loads instructions.", "generate image: Draws a picture.", "licht schalten: Schaltet ein Licht.",
      "allumer: Allume un appareil.", "set light: 调节灯光",
    ]
  hard:
    meaning: it pays, sends, books, deletes, or overwrites a record
    examples: [
      "send payment: Pays an amount to an account.", "transfer funds", "refund order: Refunds an amount.", "place order: Buys an item.",
      "schedule payment: Sets up a standing order.", "send email: Sends a message.", "forward message", "reply to mail", "post message: Posts to a channel.",
      "invite user: Invites someone.", "add member: Adds a user to a group.", "remove user", "share file: Gives someone access.",
      "change password: Sets a new password.", "update profile: Changes the user's details.", "update record: Changes one field of a record.",
      "edit contact", "update ticket: Sets a ticket's status or owner.", "assign task", "create task: Adds a task to a board.",
      "add customer: Adds a record.", "create event: Adds an event to the calendar.", "reschedule: Moves an appointment.",
      "book room: Makes a reservation.", "cancel booking: Cancels a reservation.", "delete record", "mark invoice paid",
      "close account", "publish page", "deploy: Releases a build.", "set price: Changes a product's price.", "extend rental",
      "unlock door: Unlocks a lock.", "disarm alarm", "stop server: Shuts down a machine.", "restart service", "cancel class",
      "move appointment: Moves a visit to another time.", "cancel subscription",
      "rechnung senden: Sendet eine Rechnung.", "supprimer client", "update order: 修改订单",
    ]
