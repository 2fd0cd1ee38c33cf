from cies_app.standalone.cli import main

raise SystemExit(main())
