default: general
profiles:
  raw:
    description: The client's prompt, token for token.
    notes: false
  general:
    description: Any caller that nothing else fits.
    cards: [tool-card, tandem-harness, tandem-library]
  chat:
    description: Chat front ends, whose tools do not reach a project.
    cards: [tool-card, tandem-harness]
  coding:
    description: Agents with a shell.
    default_class: code_edit
    cards: &cards [tool-card, tandem-harness, tandem-library, tandem-memory]
    library: shadow
  hermes:
    description: The hermes agent, which is asked for much besides code.
    cards: *cards
    library: shadow
  tools:
    description: Programs that offer tools but no shell. Notes only slow their loops down.
    notes: false
clients:
  claude-code: {user_agent: claude-cli/, header: x-claude-code-, pitfalls: tools-claude-code}
  codex: {user_agent: codex_, header: x-codex-, pitfalls: tools-codex}
  opencode: {user_agent: opencode/, header: x-opencode-, pitfalls: tools-opencode}
  hermes: {tool_names: [terminal, write_file, skill_view], pitfalls: tools-hermes}
  open-webui: {header: x-openwebui-, tool_names: [get_current_timestamp, calculate_timestamp]}
  pi: {tool_names: [read, bash, edit, write]}
rules:
  - {profile: hermes, client: hermes}
  - {profile: coding, can: [shell, file_write]}
  - {profile: chat, client: open-webui}
  - {profile: coding, can: [shell]}
  - {profile: tools, client: null, has_tools: true, cannot: [shell]}
