"""The database's tables, a module for each subject. A change here needs a migration."""

import importlib
import pkgutil

# Tables refer to each other by name, so any use of one needs them all declared.
for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
