from tandem.ops.cli import main

main()
