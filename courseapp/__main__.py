from courseapp.cli import main

raise SystemExit(main())
