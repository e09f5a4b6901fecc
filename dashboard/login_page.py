"""The login page. It is plain HTML, so that nothing of Streamlit runs for someone who is not logged in."""

from urllib.parse import urlencode

from markupsafe import Markup

from dashboard import theme
from dashboard.strings import LANGUAGES, subject
from engine.errors import Language, Message

LOGIN, LOGOUT = "/login", "/logout"
CHANNEL = "guandian-login"  # on which this page tells the other tabs that the session is over
EXPIRED_FORM = subject("account")["account.login.expired"]

_PAGE = Markup("""<!doctype html>
<html lang="{language}"><head><meta charset="utf-8"><title>{title} · {product}</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
{style}</head>
<body class="gd-login" style="font-family: {font}"><main>
{logo}
<form method="post" action="{action}">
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
</main><script>new BroadcastChannel('{channel}').postMessage('')</script></body></html>""")


def login_page(language: Language, check: str, wanted: str, name: str, problem: Message | None) -> str:
    def words(key: str) -> str:
        return subject(key.partition(".")[0])[key].say(language)

    def address(**more: str) -> str:
        return f"{LOGIN}?{urlencode({'next': wanted, **more})}"

    links = (Markup('<a href="{}">{}</a>').format(address(lang=code), own) for code, own in LANGUAGES.items())
    return _PAGE.format(
        language="zh-CN" if language == "zh" else "en",
        title=words("account.login.title"),
        product=words("nav.product"),
        style=Markup(theme.style_sheet()),
        font=theme.FONT,
        logo=Markup((theme.STATIC / "logo.svg").read_text(encoding="utf-8")),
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
