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
