from site_builder.engine.worker.loop import main

if __name__ == "__main__":  # a trial's own child processes import this module too
    main()
