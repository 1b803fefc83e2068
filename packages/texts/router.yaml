# The examples are model-labelled.
stages:
  - {role: decider, enabled: false, threshold: 0.8}
  - {role: classifier, threshold: 0.3}
  - {role: first-token, threshold: 0.6}
missing_tools: "This chat's tools: {tandem_tools}. You cannot write files here, so deliver each file whole in your answer."
follow_up_examples: [
  "yes", "ok go ahead", "continue", "do it", "try again", "keep going", "no, the other one", "make it shorter",
  "a bit bigger", "more like the first one", "now in blue", "same again but simpler", "undo that", "and the rest?",
  "change the second one", "a little slower please", "add one more", "less of that", "not quite, too much",
  "can you make it darker", "that's too long", "now do the same for the other two", "move it to the left",
  "use option B", "still the same", "go deeper on point 3", "what about the last one?", "remove the last part",
  "good, now add another", "twice as many", "make it faster", "swap those two", "more detail", "tone it down",
  "also match on phone", "use redis instead", "same for the other two", "and the rollback?", "nope, still the same",
  "only on the tablet now", "tried that already", "rounder corners, less purple", "put the events above the photos",
  "add a pause screen", "sticky header too", "bushier tail", "try it without the wave", "add some gulls",
  "smaller tiles, more chaos", "make it night", "heavier ball", "add another corridor", "warmer", "different ending pls",
  "now in polish", "i only have 20 min a day", "move auth earlier", "swap tuesday and friday", "and if there's a tie?",
  "what about in the cold", "mars?", "even shorter", "as bullets", "same for the next one", "haha another",
]
classes:
  code_edit:
    description: Write, change, refactor or review code, scripts, queries, tests or configuration.
    packages: [coding, testing, test-cli, test-api, test-library, test-page, laya-scripts]
    policy: {effort: "Think briefly, then write the code.", thinking: true, thinking_cap_tokens: 1024, core: [coding], coding: true}
    examples:
      - Write a Python function that merges overlapping intervals.
      - Implement a binary search tree in C++ with insert and delete.
      - Add a --verbose flag to the export command.
      - Refactor this class so that the database calls are in one place.
      - Create a REST endpoint that returns a user's orders, paginated.
      - bash script to rename all the photos in a folder by date
      - Write unit tests for the parser module.
      - Convert this JavaScript file to TypeScript.
      - SQL query for the ten customers who spent most last month
      - Write a program to check whether a number is prime.
      - Rename getData to fetchInvoices everywhere in the repo.
      - I need a Dockerfile and a GitHub Actions workflow for this service.
      - Port this function from Java to Go.
      - regex that matches a UK postcode
      - Add retries with exponential backoff to the HTTP client.
      - Build a command-line tool that counts the lines in a project by language.
      - Upgrade the project to the new version of the ORM and update the calls.
      - Review this pull request and clean up the duplicated logic.
      - Develop a script that reads a CSV file and writes the totals as JSON.
      - Create a file called hello.txt containing the word hi.
      - List the files in this folder, and read the config.
      - Implement a queue using two stacks.
      - make the cache size configurable through an env var
      - Run the tests and commit the changes.
      - Write a Rust struct for a ring buffer with an iterator.
      - Add type hints and docstrings to these functions.
      - Write a Terraform file for a load balancer and two servers.
      - Add an index and a migration for the orders table.
      - Write a Kubernetes manifest with a health check.
      - Extract this logic into a helper function.
      - Write a sketch for an ESP32 that blinks an LED when a sensor trips.
      - Add pagination and input validation to the API.
      - Replace the callbacks with async and await.
      - Write a script that deletes log files older than a week.
      - Write a script to print the size of each folder.
      - Write a Makefile target that runs the linter.
      - Scrape the prices from this site with Python and save them.
      - An Excel formula or macro that flags duplicate rows.
      - "Add a retry option to the class below. Keep the behaviour the same.\n    return self.client.send(request)"
      - Write a Discord bot that posts a reminder every Monday.
      - Implement a function to find the longest common subsequence using dynamic programming.
      - Remove the deprecated option and update the tests.
      - nginx config that proxies /api to port 3000
      - Optimise this function, it is quadratic.
      - add a --dry-run flag to the prune command so it prints what it would delete
      - "need a postgres query: for each greenhouse, the longest run of consecutive days where humidity stayed above 80"
      - Convert these Jest tests to Vitest and drop the babel config once nothing needs it.
      - regex for uk postcodes, case insensitive, space optional
      - terraform module for a private bucket w/ versioning and a 90 day lifecycle rule
      - Write an Arduino sketch that opens the chicken coop door when the light sensor has been above a threshold for ten minutes.
      - pls split OrderService, its 1400 lines. pricing and shipping should be thier own classes
      - "Excel formula that sums column F when B is \"paid\" and the date in C falls in the current quarter"
      - Implement cursor pagination on GET /v2/specimens. Keep the offset parameter working for old clients.
      - property based tests for the interval merge function, use hypothesis
      - "Port this Fortran line to Julia and wrap it in a function: where (depth > 0.0) flux = k * grad / depth"
      - make the github workflow skip the build when only markdown changed, and cache cargo
      - Our markdown exporter needs a new option that strips image tags. Add it and thread it through the CLI.
      - write a parser in go that reads binary STL headers and prints the triangle count for each file in a dir
      - "systemd unit + timer, run restic nightly at 2"
      - Schreib mir eine Kotlin-Funktion, die eine IBAN validiert, mit Unit-Tests.
      - "export class SeatHolds {\n  private holds = new Map<string, { buyer: string; expires: number }>();\nunit tests for this please, with a fake clock"
  debug:
    description: Find and fix the cause of an error, a crash, a failing test or wrong behaviour in software.
    packages: [coding, testing, debugging, profiling, test-cli, test-api, test-library, test-page]
    policy: {effort: "Find the cause before you change anything.", thinking: true, thinking_cap_tokens: 2048, core: [coding], coding: true}
    examples:
      - "I get TypeError: cannot read properties of undefined when I click save."
      - Why does this function return None?
      - The tests pass locally but fail in CI.
      - Fix the bug in this code.
      - My program segfaults on large inputs.
      - "Traceback (most recent call last): KeyError: 'id'. What is wrong?"
      - The login page has been giving a 500 since yesterday's deploy.
      - This loop never ends and I can't see why.
      - npm install fails with ERESOLVE
      - Memory keeps growing until the worker is killed. Find the leak.
      - The totals are off by one cent on some invoices.
      - My container exits straight away with code 137.
      - the button does nothing, no errors in the console
      - This query used to take a second and now takes a minute. What happened?
      - One test is flaky, it fails about one run in ten.
      - The build broke after I merged main. Help.
      - It should print 10 but it prints 9.
      - The app hangs when two users upload at the same time.
      - Getting a CORS error calling my API from the front end.
      - ModuleNotFoundError even though I installed it
      - My component renders twice and the state resets.
      - Here's the log, figure out why the job crashed.
      - The page is blank and the canvas shows nothing. Why isn't it working?
      - Something is wrong with my sort, the output is in the wrong order.
      - Users are seeing the wrong date on their receipts. Track it down.
      - Special characters come out garbled in the download.
      - It worked yesterday and now it throws a null pointer exception.
      - "why is this failing\nAssertionError: expected 200, got 404"
      - "error[E0382]: borrow of moved value"
      - Emails are being sent twice and I don't know why.
      - The server keeps timing out under load. Diagnose it.
      - permission denied when the cron job runs, but fine by hand
      - My 3D model renders completely black, what did I do wrong?
      - The layout is broken in Safari only.
      - Loss goes to NaN after a few epochs.
      - "What is causing this stack trace?\n    at Object.<anonymous> (index.js:14:3)"
      - git says detached HEAD and my commits are gone
      - The script crashes halfway through with no message.
      - "TypeError: Cannot read properties of undefined (reading 'map') but only after a hard refresh"
      - my cron job works when i run it by hand and does nothing at 3am
      - The monthly report query took 2 seconds last week. Now it takes four minutes and we haven't changed it. What's going on?
      - segfault in release build, fine in debug
      - loss goes to nan around step 800 every single time, lr is 3e-4, fp16
      - Customers in Australia are seeing their bookings a day early. Everyone else is fine. Track it down.
      - "esp32 keeps rebooting w \"Brownout detector was triggered\" as soon as wifi starts"
      - So I upgraded the laptop last night, and now the external monitor flickers every few seconds and then goes black. Same cable works with my other machine. It's Fedora with Wayland if that matters. I have a talk tomorrow, help
      - test_checkout_expiry fails about 1 in 10 runs on CI, never locally
      - "why does my VLOOKUP give #N/A when i can literally see the value in the other sheet"
      - The dropdown stopped responding to taps on iOS Safari after yesterday's deploy. Find out why.
      - pod stuck in CrashLoopBackOff, exit code 137, logs empty
      - three.js canvas is totally black since i bumped the version, console says outputEncoding has been removed
      - "Accented letters in the export come out as Ã© and Ã¨"
      - stripe webhook fires once but we end up with two orders in the db??
      - worker RSS climbs 200MB an hour untill it gets killed. find the leak
  design_ui:
    description: Design or build a web page, an app's interface, a component or a flat 2D browser game.
    packages: [page, testing, test-page, laya-playtest, browser-games, html-forms, css-layout]
    policy: {effort: "Settle the layout, then build all of it.", thinking: true, thinking_cap_tokens: 1024, core: [page, test-page], coding: true}
    examples:
      - Build a landing page for a coffee subscription.
      - Make a to-do app in a single HTML file.
      - Design a settings screen with dark mode.
      - Create a responsive navbar with a hamburger menu.
      - I need a website for my bakery, with a menu and opening hours.
      - admin dashboard with a sidebar, stat cards and a table
      - Restyle this form so that it looks modern.
      - Make a snake game that runs in the browser.
      - A tip calculator web page with big friendly buttons.
      - Build a signup flow with inline validation.
      - Make the homepage look good on phones.
      - A React component for a date range picker, nicely styled.
      - Wireframe the checkout page of a shoe shop.
      - Create a platformer game with HTML canvas and arrow keys.
      - hero section with a gradient and a call to action
      - Give the app a cleaner look, with better fonts and spacing.
      - Build a pomodoro timer page with start and reset.
      - A kanban board UI with drag and drop.
      - Make a personal portfolio site with a gallery and a contact form.
      - Design the onboarding screens for a fitness app.
      - A modal dialog and toast notifications in CSS.
      - Build a memory card game as a web page.
      - Create a multi-step booking form with a progress bar.
      - Build the page from this brief, placeholder text is fine.
      - Mock up a mobile screen for a banking app in HTML and CSS.
      - pricing table with three plans, tailwind
      - A tetris clone I can play in the browser.
      - Redesign the profile page so it feels less cluttered.
      - An interactive quiz page with a score at the end.
      - A music player interface with a playlist and a volume slider.
      - Make a 404 page with a bit of personality.
      - A 2D top-down game where you dodge asteroids.
      - A homepage for a dental clinic.
      - Add hover effects and a sticky header to the site.
      - landing page for a mobile bike repair service, bold type, lots of yellow
      - Make the settings screen feel less cramped. Group related toggles and give it a proper dark theme.
      - build me a little browser game where you stack pancakes that slide in from the side
      - "A dashboard for a cold storage warehouse: temperature tiles for each room, an alarm list, and a 24-hour chart."
      - pricing cards, 3 tiers, middle one highlighted, tailwind
      - My gran is 88 and can't cope with her tablet. I'd like one web page with huge buttons for calling family, the weather and her pill times. High contrast, nothing that scrolls, nothing she can close by accident.
      - can u make a drum machine webpage, 16 steps, pads light up as it plays
      - Restyle our docs site to look like an old printed manual, with serif headings and margin notes.
      - date range picker component w/ presets down the left
      - minesweeper but with a gardening theme, one html file
      - On phones I'd like the sidebar to become a bottom tab bar.
      - kanban board with drag and drop and pastel swimlanes
      - Create a four-step adoption form for an animal shelter with a progress indicator and friendly empty states.
      - i want a portfolio site for my ceramics. masonry grid, loads of whitespace, lightbox
      - top down 2d parking game in the browser, arrow keys, 5 levels
      - Mock up a self-service kiosk screen for a noodle bar in HTML and CSS.
      - give the buttons hover and pressed states and add skeleton loaders to the feed
      - a web page that looks like a split-flap departures board, with a search box on top
      - "Notes from the ferry company:\nBuild the page from this, dummy times are fine."
  drawing:
    description: Draw a flat picture, logo, icon, diagram, chart or pattern, as SVG, canvas or text art.
    packages: [testing, svg-drawing, canvas-2d, matplotlib-plots, test-page]
    policy: {effort: "Plan the shapes and their places, then draw it as code: SVG unless another form is asked for.", thinking: true, thinking_cap_tokens: 1024, coding: true}
    examples:
      - Draw a cat sitting on a fence.
      - Make an SVG of a pelican riding a bicycle.
      - Design a logo for a hiking club.
      - ASCII art of a dragon
      - Draw a flowchart of the order process.
      - Create an icon set for weather conditions.
      - Generative art with flowing lines on a canvas.
      - Illustrate a sunset over the mountains in a flat style.
      - A pixel art sprite of a knight.
      - Sketch a diagram of the water cycle with labels.
      - Plot these numbers as a bar chart.
      - A mandala pattern with eightfold symmetry.
      - Paint a night sky with a crescent moon.
      - Mermaid sequence diagram of the login handshake.
      - Make a poster illustration of a jazz trio.
      - Draw a fractal tree with turtle graphics.
      - a cartoon robot waving, vector
      - Show me a picture of a lighthouse in a storm.
      - A badge with a fox's head, two colours only.
      - Draw a map of a fantasy island.
      - A colouring page of a dinosaur, black outlines only.
      - A boxes and arrows diagram of the system in plain text.
      - svg of an owl on a branch
      - Geometric wallpaper artwork with repeating tiles.
      - A line drawing of a bicycle.
      - Can you doodle a birthday cake?
      - A pie chart of my monthly spending.
      - An emblem or crest with two lions.
      - A comic panel of two penguins arguing.
      - An animated SVG of a flower opening.
      - A Venn diagram of three overlapping circles.
      - A portrait of my dog in CSS art.
      - svg of a heron standing in reeds at dusk
      - "Logo for a sourdough bakery: a wheat stalk curling into a crescent moon, single colour."
      - ascii art dragon for my terminal motd, max 60 cols
      - Draw a labelled cross-section of a volcano for a year 5 worksheet.
      - generative flow field on canvas, thin ink lines on cream, like a plotter print
      - "I need six matching 24px outline icons: wash, dry, iron, fold, deliver, pay"
      - pixel art treasure chest 32x32
      - sequence diagram of the oauth code flow, as an svg
      - My daughter is obsessed with axolotls and it's raining all weekend, so could you do a colouring page of one having a tea party? Thick black outlines only so I can print it.
      - seamless pattern w lemons and blue tiles
      - A coat of arms for our pub quiz team, featuring an owl, two pencils and a pint.
      - sketch a fantasy island map with a compass rose and tiny mountains
      - draw a grumpy cloud
      - Make a flat illustration of a lost sock for our 404 page. Just the artwork.
      - tattoo idea, fine line fern that turns into birds, can you show me in vector
      - Box-and-arrow picture in plain text showing client, cache and database.
      - art deco travel poster of a mountain railway, three inks
      - dibuja un colibrí con formas geométricas en SVG
      - mandala with 12 fold symetry, gold on indigo
  three_d:
    description: Build a 3D scene, model, world or game, with depth, lights and a camera that moves through or around it.
    packages: [threejs-scene, testing, test-page, laya-playtest]
    policy: {effort: "Build a real 3D scene, with depth, lights and a camera.", thinking: true, thinking_cap_tokens: 2048, core: [threejs-scene, test-page], coding: true}
    examples:
      - Make a 3D scene of a low-poly island.
      - A spinning cube with three.js.
      - Build a solar system that I can orbit and zoom into.
      - A voxel world like Minecraft that I can walk around in.
      - Let me fly over a mountain terrain with fog.
      - A first-person shooter arena with WASD and mouse look.
      - Model a chair that I can rotate and see from every side.
      - WebGL ocean with waves and reflections.
      - A city at night with skyscrapers, the camera flying between them.
      - A virtual walkthrough of an apartment.
      - A rotating Earth with clouds and an atmosphere.
      - Load a glTF model with shadows and orbit controls.
      - Blender script that builds a spiral staircase mesh.
      - A driving game with a chase camera on a hilly track.
      - Show a DNA helix that I can turn around with the mouse.
      - A product configurator with realistic materials and lighting.
      - A diorama of a campsite with a flickering fire casting shadows.
      - A galaxy of particles that I can fly through.
      - A Rubik's cube whose faces I can twist.
      - Spheres bouncing in a glass box, seen in perspective.
      - OpenSCAD model of a phone stand for printing.
      - I want to stand inside a cathedral and look around.
      - Recreate the castle so that people can go in, climb the stairs and look out.
      - An aquarium with fish swimming near and far, drag to look around.
      - A Babylon.js or react three fiber scene of a forest.
      - An exploded view of an engine that I can spin.
      - A flight simulator over procedurally generated hills.
      - A museum gallery I can wander through.
      - A roller coaster ride from the front seat.
      - A molecule viewer, ball and stick, rotate and zoom.
      - A planet with rings and orbiting moons, lit by its sun.
      - A little isometric room with furniture and soft shadows that I can orbit.
      - a medieval village i can walk around in with WASD and mouse look
      - Solar system model where I can orbit the camera and zoom in on each planet.
      - first person maze with torches on the walls and fog
      - Make a flight sim over endless low-poly mountains, chase camera behind the plane.
      - voxel sandbox, place and break blocks, like minecraft
      - We're redoing our kitchen and I can't picture it from the floor plan. It's 4 by 3 metres with an island and a window on the short wall. Can you make something where I can stand inside it and turn around to see the cabinets from different spots?
      - rubiks cube i can spin around and twist the layers of
      - Ball-and-stick caffeine molecule that students can rotate to see from any side.
      - let me swim through a coral reef, fish above and below me, light shafts fading into the distance
      - A virtual gallery with four rooms that visitors stroll through, paintings on the walls and spotlights casting shadows.
      - kart racer with banked turns and hills, camera follows from behind the driver
      - spinnable globe with flight arcs rising off the surface
      - Exploded view of a gearbox. I want to drag to look around it and pull the parts apart with a slider.
      - ride a rollercoaster from the front seat, with loops and a tunnel
      - three.js snow globe with a cabin inside
      - WebGL cloth simulation draped over a sphere, orbit controls
      - "3d chess set, marble and walnut"
      - Model a hexagonal planter with a drainage tray in OpenSCAD so I can preview it in 3D and print it.
      - react three fiber sneaker viewer on a turntable w studio lighting
      - "From the site guidebook:\nRecreate this so my pupils can go in through the gate, climb the stairs and look out from the roof in their browser."
  writing:
    description: Write, rewrite, translate or proofread prose, such as an email, a story, a poem, a post or documentation.
    packages: [writing, technical-writing]
    policy: {thinking: false, core: [writing]}
    examples:
      - Write an email asking my landlord to fix the heating.
      - A short poem about autumn.
      - Write a story about a robot that learns to cook.
      - Proofread this paragraph.
      - Make this sound more professional.
      - Draft a cover letter for a nursing job.
      - I need a toast for my sister's wedding.
      - Translate this message into Spanish.
      - Write a product description for a steel water bottle.
      - Compose a LinkedIn post announcing our funding.
      - Write the README for this project.
      - Help me word an apology to a customer.
      - Five slogans for a bike repair shop.
      - Write a persuasive essay on public libraries.
      - Rewrite this in plain English.
      - Lyrics for a sea shanty about debugging.
      - Draft release notes for version 2.
      - Write a script for a two-minute video about bees.
      - Reply to this message and politely decline.
      - Write a review of a restaurant that I loved.
      - Edit my bio so that it is less stiff.
      - Give me some taglines and names for a 3D printing shop.
      - Turn these notes into a friendly announcement for customers.
      - "Proofread this and make it flow better.\nand that is why we think the scheme should continue next year."
      - An out-of-office message, something light.
      - Write a complaint letter to the airline.
      - A limerick about a cat.
      - Write a blog post about remote work.
      - A bedtime story for a five-year-old.
      - Fix the grammar and spelling in my essay.
      - Write a eulogy for my grandfather.
      - A caption for my holiday photo.
      - Write a job advert for a backend engineer.
      - Continue this chapter in the same voice.
      - Escribe una carta de presentación.
      - Write a dialogue between two rival chefs.
      - Compose a haiku about the sea.
      - Draft a thank-you note to my team.
      - email to my landlord asking to end the lease a month early, polite but firm
      - Write a sonnet about a decommissioned lighthouse.
      - "translate to portuguese: The pool is closed for maintenance until Thursday. We apologise for the inconvenience."
      - I have to give a toast at my sister's wedding and I'm terrible at this. She's a vet, she met her wife when their dogs got tangled in the park, and she once drove six hours to bring me soup. Two minutes, funny then sweet.
      - product description for a cast iron tortilla press, 80 words
      - Draft the README introduction for a library that retries failed HTTP requests. Prose only.
      - "make this less passive aggresive: \"As I already said twice, the figures were due Monday.\""
      - cover letter, line cook moving into food safety inspection
      - A ghost story set in a 24-hour launderette, about 600 words.
      - linkedin post saying i got laid off and am looking, not cringe
      - Write a blog post on why our team stopped doing daily standups.
      - need a reply to a 1 star review that says our hotel was noisy
      - Give me five taglines for a 3D printing workshop.
      - what do i put in a sympathy card for a coworker whose dad died? write me a few lines
      - "Turn these into customer-friendly release notes: faster sync, crash on login fixed, CSV export added."
      - sea shanty lyrics about merge conflicts
      - Rédige une lettre de résiliation pour mon abonnement de salle de sport.
      - "Dear parents and carers,\nTranslate the whole letter into Spanish for our new families."
      - "got this from a client. write a reply that says no to the refund but offers one more round of edits\nRegards,\nThe showroom manager"
  plan:
    description: Make a plan, a schedule, a roadmap, a strategy or a system design, before any work is done.
    packages: [plan, planning]
    policy: {effort: "Weigh the options before you settle on a plan.", thinking: true, thinking_cap_tokens: 2048, core: [plan]}
    examples:
      - Plan a five-day trip to Lisbon on a small budget.
      - Make a roadmap for moving our monolith to services.
      - Create a study schedule for my exams in six weeks.
      - How should we break this feature into tasks?
      - Design the architecture for a chat service. No code yet.
      - Give me a training plan for a first half marathon.
      - Outline the steps to launch an online shop.
      - Help me organise a house move next month.
      - Meal plan for the week for a family of four.
      - What order should we do these projects in? Prioritise them.
      - Come up with a strategy to get our first hundred customers.
      - Lay out the milestones and a timeline for the migration.
      - Before you touch anything, tell me your approach.
      - Put together an agenda and checklist for a team offsite.
      - I have three months to learn Spanish. Where do I start?
      - Work out a budget and savings plan to pay off my loan.
      - Propose a rollout and rollback plan for the new database.
      - Map out next quarter for a team of three.
      - Don't build anything yet, just scope the game into phases.
      - An itinerary for a weekend in Rome with two children.
      - Break this project down into sprints with estimates.
      - A step-by-step plan for renovating the kitchen.
      - Help me plan my wedding, we have eight months.
      - How should I structure my week to fit in the gym and a course?
      - Draft a migration plan, with risks and dependencies.
      - Turn these goals into a 30-60-90 day plan.
      - What's the best way to approach rewriting this app? Just the steps.
      - A rota for six volunteers over a month.
      - Sketch a go-to-market plan for the product.
      - Schedule the planting of my vegetable garden through the year.
      - "12 week training schedule for a first half marathon, i can run 3 days a week"
      - Before touching any code, lay out the steps for moving us from MySQL to Postgres with no downtime.
      - five days in Lisbon with a toddler and no car, itinerary pls
      - Propose an architecture for collecting readings from 40,000 water meters. Components and data flow, no implementation yet.
      - roadmap for the next two quarters, 3 engineers, we need sso, audit logs and a mobile app
      - We're moving house in six weeks, both working full time, the garage is full of junk and I haven't booked anything. I keep freezing up. Tell me what to do in which week.
      - revision timetable for 4 exams in may, chemistry is my weakest
      - Work out an oven and prep timeline so a roast dinner for eleven lands at 3pm.
      - break the offline mode epic into milestones w dependencies
      - What should a new support hire's first 30, 60 and 90 days look like? Map it out.
      - i want to make a 3d roguelike. dont build anything, just scope it into phases for a solo dev
      - crop rotation for four raised beds over the next three years
      - Put together a run of show for a one-day conference with two tracks.
      - strategy to clear three credit cards in 18 months on 600 a month
      - We need a rollout and rollback plan for the new billing system.
      - volunteer rota for a food bank, 14 ppl, two shifts a day tue to sat
      - outline how youd approach the site redesign, ill approve before you start
      - In what order should we tackle a bathroom renovation, and how many days should we allow for each trade?
      - "Here is where the museum's collection move stands:\nTurn this into a phased schedule starting in March, with the critical path marked."
  research:
    description: Find out, explain in depth or compare facts, products, technologies or evidence.
    packages: [research]
    policy: {effort: "Check what you know before you state it.", thinking: true, thinking_cap_tokens: 1024, core: [research]}
    examples:
      - Compare PostgreSQL and MongoDB for an analytics workload.
      - What does the evidence say about intermittent fasting?
      - Explain how mRNA vaccines work.
      - What were the main causes of the fall of the Roman Empire?
      - Find recent papers on battery recycling.
      - What are the pros and cons of heat pumps in a cold climate?
      - Look up the rules for importing a car into Canada.
      - What is the difference between TCP and UDP?
      - Which open-source licences allow commercial use? Give sources.
      - Research the market for refurbished phones.
      - How do central banks influence inflation?
      - What are the best-rated e-readers this year?
      - Give me an overview of the state of fusion energy.
      - Is it true that sugar makes children hyperactive?
      - Investigate alternatives to Redis for a job queue.
      - Why do some species migrate, and how do they navigate?
      - How does garbage collection work in Go versus Java?
      - Who are the main competitors in this field and how do they differ?
      - Tell me about the history of the printing press and its impact.
      - Is there any evidence for that, or is it a myth?
      - Explain like I'm five how a graphics card draws a scene.
      - How does public-key encryption work mathematically?
      - Roughly how many trees are there on Earth? Estimate it step by step.
      - What would it cost to store a petabyte for a year, ballpark?
      - Why is the sea salty?
      - What does a positive result mean if the test is 99% accurate?
      - How are Bezier curves defined? I never understood them.
      - What would have happened if the Black Death had never occurred?
      - Which is better for a small team, Kubernetes or Nomad?
      - What do studies say about four-day weeks?
      - Explain the basics of quantum computing.
      - What are the side effects of ibuprofen, and how common are they?
      - Fact-check this claim for me.
      - Solve this integral and explain the method.
      - What is the latest news on the chip export rules?
      - how do heat pumps still work when its below freezing
      - Compare SQLite and DuckDB for analytics on a laptop.
      - roughly how many piano tuners could a city of 3 million support
      - What caused the Bronze Age collapse, and how much of that is disputed?
      - "integral of x^2 * e^-x from 0 to infinity"
      - whats the actual difference between a mutex and a semaphore
      - My neighbour swears that watering plants at midday burns the leaves because the drops act like lenses. I've done it for years and never noticed anything. Is there any evidence either way?
      - Why do bond prices fall when interest rates rise?
      - eli5 how a gpu decides which triangle is in front in a 3d scene
      - is the AGPL compatible with apache 2
      - "If a test is 95% accurate and 1 in 500 people has the condition, what does a positive result mean?"
      - capital of burkina faso
      - Which languages have no words for left and right, and how do their speakers give directions?
      - how much would 2TB of logs a month cost to keep for a year, ballpark
      - ibuprofen vs paracetamol, how does each one work
      - What does the research say about four-day weeks and productivity?
      - Perché il mare è salato e i laghi no?
      - how are svg arcs defined, i never understood the sweep flag
      - "From a pension leaflet:\nWhat is a swinging price, and why would bond duration matter to someone buying an annuity? The leaflet never explains either."
  summarize:
    description: Summarise, shorten or pull the key points out of a text that is given.
    packages: [summarize]
    policy: {thinking: false, core: [summarize]}
    examples:
      - Summarize this article.
      - TL;DR please
      - Give me the key points of this report in five bullets.
      - What are the action items from these meeting notes?
      - Boil this thread down to two sentences.
      - Condense the following into one paragraph.
      - What's the gist of this email?
      - Recap this transcript for someone who missed the call.
      - Write an executive summary of the document below.
      - What are the main takeaways here?
      - Sum up these customer reviews.
      - I don't have time to read all this. What does it say?
      - Summarise the changes in this diff.
      - Extract the decisions and deadlines from the text above.
      - Short version of this contract, please.
      - Catch me up on this discussion.
      - A one-line abstract of this paper.
      - tldr the attached minutes
      - "Sum up in one line: the committee met on Monday and agreed to delay the vote until spring."
      - "Short version please: the road will be closed all weekend for repairs, and buses will be diverted."
      - "The study followed four hundred families over ten years and found\nmain points in two sentences"
      - "We bought it last spring and have used it every day since\ntl;dr?"
      - "Condense this log into a brief status note.\n03:10:02 job finished"
      - "Reduce this incident report to three bullets.\nA review is due next month."
      - "Anna: are we still on for Friday? Ben: only if the parts arrive\nwhat's the gist"
      - Pull out only what matters most from this long report.
      - Boil this voicemail down for me.
      - "Summarise the text below.\nThe results will be published in the autumn."
      - Give me a digest of these emails.
      - Resume este artículo en tres frases.
      - Fasse diesen Text kurz zusammen.
      - Just the highlights of this chapter.
      - Give me a brief synopsis of the above.
      - In a nutshell, what is this saying?
      - tldr the attached board minutes
      - Give me the three main points of the report I uploaded.
      - "sum up in one line: The council voted on Tuesday to keep the lido open through October, after a petition gathered 4,000 signatures. Heating will be paid for by a small rise in ticket prices, and the trial will be reviewed in spring."
      - i was off for two weeks and the channel export above is 400 messages, just tell me the gist
      - Condense this lecture transcript to half a page of key ideas.
      - "Boil this voicemail down: \"Hi, it's the garage, so we had a look, the brakes are fine actually, it's a wheel bearing, we can get the part tomorrow, should be about 180 all in, give us a ring before five if you want us to go ahead.\""
      - key takeaways from this earnings call, 5 bullets max
      - My manager will not read anything longer than a phone screen, and the audit I've attached is thirty pages. Can you pull out only what matters most?
      - recap what was decided in the PR discussion above
      - summarise CHANGELOG.md since 3.0, headlines only
      - Fasse den angehängten Artikel in drei Sätzen zusammen.
      - skim these survey comments n give me the main themes
      - What's the upshot of this terms of service update? A couple of sentences will do.
      - "The river authority has finished a five-year trial in which two families of beavers were released into a fenced valley upstream of a village that had flooded four times in a decade. The animals built fourteen dams and tu\nmain points in 2 sentences"
      - "Flat 2: The roofer came round. He says patching would be 1,800 and might last two winters, or 14,000 for the whole thing.\nFlat 5: We had water through the bedroom ceiling again on Sunday, so I'm for doing it properly.\nFl\nwhats the gist, i muted this group"
      - "I've now had this cargo bike for a year and 3,000 km, so here is my long overdue review. We bought it to replace a second car, mainly for the nursery run and the weekly shop, and for that it has been brilliant. Two child\ntl;dr?"
  chat:
    description: Small talk, a quick question, an opinion, simple arithmetic or personal advice.
    policy: {thinking: false}
    examples:
      - Hello!
      - hi, how are you today?
      - Thanks, that was helpful.
      - What is the capital of France?
      - Tell me a joke.
      - Who are you, and what can you do?
      - Say hello.
      - What's 17 times 23?
      - I had a rough day at work.
      - Do you prefer cats or dogs?
      - Good night, talk tomorrow.
      - How many ounces are in a pound?
      - What should I have for dinner?
      - Pretend you are a pirate and greet me.
      - I just got a new job!
      - Count from one to twenty.
      - Reply with the single word OK.
      - My name is Sam. What's my name?
      - lol that's funny
      - What colour is the sky?
      - Any tips for falling asleep?
      - What's the weather like in Paris?
      - If you could live anywhere, where would it be?
      - Name three fruits.
      - Should I text her back or wait?
      - my dog just ate my sandwich
      - just got back from a run and it's pouring
      - Good morning!
      - haha you're the best
      - I'm bored.
      - What's your favourite film?
      - I feel nervous about tomorrow.
      - Are you conscious?
      - sorry, wrong window
      - guess what happened today
      - Let's play twenty questions.
      - How would you introduce yourself if you were a medieval knight?
      - How can I be less stressed?
      - Happy Friday! Any plans?
      - thanks, you saved my afternoon
      - ugh. long day. dont even want advice just wanted to say it to someone
      - Tell me your worst pun.
      - pineapple on pizza, yes or no
      - "Let's role-play: you're a suspicious innkeeper and I've just walked in dripping wet with a goat."
      - I PASSED MY DRIVING TEST
      - do you ever get bored of us
      - My youngest left for university today and the house is so quiet. I keep walking past her room. I know it's a good thing, it's just strange, you know?
      - would u rather be able to talk to birds or to fish
      - brb kettle
      - "Hola, ¿qué tal tu día?"
      - tabs or spaces, and choose carefully, our friendship depends on it
      - lets play 20 questions, im thinking of something
      - my cat is sitting on the keyboard and says jjjjjjjjkkk
      - Sorry I was snappy earlier.
      - kinda nervous about tomorrow lol, wish me luck
      - "Just have to share what I sent my family chat, because nobody there is awake to laugh at me:\nanyway how's YOUR monday going"
      - just finished a jigsaw and the last piece was under the dog the whole time
      - Goodnight, talk tomorrow.
