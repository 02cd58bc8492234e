"""Python loads this ahead of every program in a check. It reports the tests of unittest and of Django's runner."""
import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
STATUSES = {
    "addSuccess": "pass",
    "addExpectedFailure": "skip",
    "addSkip": "skip",
    "addFailure": "fail",
    "addError": "fail",
    "addUnexpectedSuccess": "fail",
    "addSubTest": "fail",
}


def file_of(module):
    """The file of a module, also of one that could not be imported."""
    path = getattr(sys.modules.get(module), "__file__", None)
    guesses = [os.path.join(folder, *module.split(".")) + ".py" for folder in sys.path]
    return os.path.abspath(path or next(filter(os.path.exists, guesses), "."))


def place_of(test):
    """The file of a test, and its class and method. A module that did not load has neither."""
    test = getattr(test, "test_case", test)
    kind = type(test)
    if kind.__module__ == "unittest.loader":
        return file_of(test._testMethodName), []
    if kind.__name__ == "_ErrorHolder":  # It is described as "setUpClass (module.Class)".
        owner = test.description.partition("(")[2].rstrip(")")
        module, _, name = owner.rpartition(".")
        return (file_of(owner), []) if owner in sys.modules else (file_of(module), [name])
    if kind.__module__ == "doctest":
        return os.path.abspath(test._dt_test.filename or "."), [test.id()]
    return file_of(kind.__module__), [kind.__name__, getattr(test, "_testMethodName", str(test))]


def describe_thrown(error):
    import traceback

    kind, value, trace = error
    return {
        "assertion": issubclass(kind, AssertionError),
        "message": "".join(traceback.format_exception_only(kind, value)),
        "stack": "".join(traceback.format_tb(trace)),
    }


def listen(result_class):
    import json
    import time

    run = {"result": None, "running": None, "path": None, "reported": None}

    def is_outermost(result):
        """False for a run that a test starts, in this process or in a child."""
        if run["path"] is None and not {"CHIMERA_REPORT", "PYTEST_CURRENT_TEST"} & set(os.environ):
            name = "unittest-%d-%d.jsonl" % (time.time() * 1000, os.getpid())
            run["path"] = os.environ["CHIMERA_REPORT"] = os.path.join(os.path.dirname(HERE), name)
            # Opened once, since a test may replace `open` or the whole file system with a mock.
            run["file"] = open(run["path"], "a", buffering=1)
        if run["running"] is None:
            run["result"] = result
        return run["path"] is not None and result is run["result"]

    def record(method, test, *details):
        error = details[-1] if details and isinstance(details[-1], tuple) else None
        # A test is reported once, by its first subtest that fails. One that passes or is skipped says nothing.
        if test is run["reported"] or hasattr(test, "test_case") or (method == "addSubTest" and not error):
            return
        run["reported"] = test
        file, titles = place_of(test)
        line = {"file": file, "titles": titles, "status": STATUSES[method]}
        if error:
            line["thrown"] = describe_thrown(error)
        run["file"].write(json.dumps(line) + "\n")

    def wrap(method):
        original = getattr(result_class, method)

        def wrapper(self, test, *details, **named):
            if is_outermost(self):
                if method in STATUSES:
                    record(method, test, *details)
                else:
                    run["running"], run["reported"] = test if method == "startTest" else None, None
            return original(self, test, *details, **named)

        setattr(result_class, method, wrapper)

    for method in list(STATUSES) + ["startTest", "stopTest"]:
        wrap(method)


class AfterUnittestLoads:
    """Importing unittest here would slow every program, so this waits until one does."""

    def find_spec(self, name, path=None, target=None):
        if name != "unittest.runner":
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        load = spec.loader.exec_module

        def load_and_listen(module):
            load(module)
            listen(module.TextTestResult)

        spec.loader.exec_module = load_and_listen
        return spec


def load_the_hidden_sitecustomize():
    """The project or the system may have a module of this name too."""
    sys.path[:] = [folder for folder in sys.path if folder != HERE]
    this = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize
    except ImportError:
        sys.modules["sitecustomize"] = this


if sys.version_info[0] >= 3:
    sys.meta_path.insert(0, AfterUnittestLoads())
load_the_hidden_sitecustomize()
