"""The process: `scalesling`, or `python -m scalesling_tools`."""

import gc


def run() -> None:
    # Nearly all that a run makes is freed by reference counts. Sweeping for cycles during the imports, and again
    # at exit, would add a quarter to the time that a hook takes.
    gc.set_threshold(200_000)
    from scalesling_tools.cli.main import main

    try:
        main()
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
