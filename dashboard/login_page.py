"""The pages before the dashboard. Plain HTML, so that nothing of Streamlit runs for someone not let in."""

from urllib.parse import urlencode

from markupsafe import Markup

from dashboard import theme
from dashboard.strings import LANGUAGES, subject
from engine.errors import Language, Message

LOGIN, LOGOUT = "/login", "/logout"
CHANNEL = "guandian-login"  # on which this page tells the other tabs that the session is over
EXPIRED_FORM = subject("account")["account.login.expired"]

_FRAME = Markup("""<!doctype html>
<html lang="{language}"><head><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
{style}</head>
<body class="gd-login" style="font-family: {font}"><main>
{logo}
{body}
</main></body></html>""")
_LOGIN = Markup("""<form method="post" action="{action}">
<h1>{title}</h1>{problem}
<input type="hidden" name="check" value="{check}">
<label>{name_label}<input name="name" value="{name}" autocomplete="username" autocapitalize="none"
 required {name_focus}></label>
<label>{password_label}<input name="password" type="password" autocomplete="current-password"
 required {password_focus}></label>
<button>{title}</button>
<p class="gd-caption">{hint}</p>
</form>
<nav>{languages}</nav>
<script>new BroadcastChannel('{channel}').postMessage('')</script>""")
_REFUSAL = Markup('<section><p role="alert">{0.zh}<br><br><span lang="en">{0.en}</span></p></section>')


def refusal_page(why: Message) -> str:
    """In both languages, since nothing need be known of the visitor."""
    return _framed("zh", subject("nav")["nav.product"].zh, _REFUSAL.format(why))


def login_page(language: Language, check: str, wanted: str, name: str, problem: Message | None) -> str:
    def words(key: str) -> str:
        return subject(key.partition(".")[0])[key].say(language)

    def address(**more: str) -> str:
        return f"{LOGIN}?{urlencode({'next': wanted, **more})}"

    links = (Markup('<a href="{}">{}</a>').format(address(lang=code), own) for code, own in LANGUAGES.items())
    form = _LOGIN.format(
        title=words("account.login.title"),
        action=address(),
        problem=Markup('<p role="alert">{}</p>').format(problem.say(language)) if problem else "",
        check=check,
        channel=CHANNEL,
        name_label=words("account.name"),
        name=name,
        name_focus="" if name else "autofocus",
        password_label=words("account.password"),
        password_focus="autofocus" if name else "",
        hint=words("account.login.hint"),
        languages=Markup().join(links),
    )
    return _framed(language, f"{words('account.login.title')} · {words('nav.product')}", form)


def _framed(language: Language, title: str, body: Markup) -> str:
    return _FRAME.format(
        language="zh-CN" if language == "zh" else "en",
        title=title,
        style=Markup(theme.style_sheet()),
        font=theme.FONT,
        logo=Markup((theme.STATIC / "logo.svg").read_text(encoding="utf-8")),
        body=body,
    )
