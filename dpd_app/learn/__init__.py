"""The lessons, one to a module. `/learn?lesson=3` opens the third."""

from dpd_app.learn import alpha, bad_point, breaking, focus, smoothness, trimming

LESSONS = dict(
    enumerate(
        (each.LESSON for each in (bad_point, alpha, smoothness, breaking, trimming, focus)), start=1
    )
)
