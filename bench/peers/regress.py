"""Polars and NumPy: least squares by the normal equations, their quickest way, with the keys of `sluice regress --json`."""
import json
import sys

import numpy as np
import polars as pl

path, response, *predictors = sys.argv[1:]
frame = pl.scan_parquet(path).select(response, *predictors).drop_nulls().collect()
terms = [pl.lit(1.0).alias("(Intercept)")]
for name in predictors:
    if frame[name].dtype == pl.String:
        terms += [(pl.col(name) == level).alias(f"{name}[{level}]") for level in frame[name].unique().sort()[1:]]
    else:
        terms.append(pl.col(name))
design = frame.select(term.cast(pl.Float64) for term in terms)
x, y = design.to_numpy(), frame[response].cast(pl.Float64).to_numpy()

inverse = np.linalg.inv(x.T @ x)
estimates = inverse @ (x.T @ y)
residuals = y - x @ estimates
unexplained = residuals @ residuals
errors = np.sqrt(inverse.diagonal() * unexplained / (len(y) - len(estimates)))
fitted = [{"name": n, "estimate": e, "standardError": s} for n, e, s in zip(design.columns, estimates, errors)]
print(json.dumps({"rows": len(y), "rSquared": 1 - unexplained / (y.var() * len(y)), "terms": fitted}))
