from memory_oracle.cli import main

main()
