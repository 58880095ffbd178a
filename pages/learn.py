"""Six short lessons, to project or to send as a link."""

import streamlit as st

from dpd_app import link, page, settings
from dpd_app.learn import LESSONS

with st.container(horizontal=True, vertical_alignment="center"):
    st.header("Learn", anchor=False, width="content")
    number = settings.switch(
        "Lesson", "lesson", LESSONS,
        format_func=lambda number: f"**{number}** {LESSONS[number].name}",
        label_visibility="collapsed", help="Each lesson stands alone, and has its own link.",
    )  # fmt: skip
    st.space("stretch")
    sharing = st.popover("Link", icon=":material/link:")

lesson = LESSONS[number]
st.header(lesson.question, anchor=False)
lesson.chart()

explanation, exercise = st.columns([3, 2], gap="medium")
explanation.markdown(lesson.explanation)
exercise.info(f"**Try this.** {lesson.exercise}")
st.expander("The formula").markdown(lesson.formula)
with st.container(horizontal=True, vertical_alignment="center"):
    if number + 1 in LESSONS:
        st.button(
            "Next lesson", type="primary",
            on_click=lambda: settings.stored().update(lesson=number + 1),
        )  # fmt: skip
    page.link(lesson.next_page[0], f"{lesson.next_page[1]} →")

with sharing:
    link.show()
