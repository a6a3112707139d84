"""A labelled grammar small enough to train at once."""

GRAMMAR = """languages it en
== START intent=request
(Vorrei/Ci serve) <THING> per <DAY>. | I would like <THING> for <DAY>.
(Vorrei/Ci serve) <THING>. | I would like <THING>.
== START intent=cancel
(Annulli/Cancelli) <THING> per <DAY>. | Cancel <THING> for <DAY>.
(Annulli/Cancelli) <THING>. | Cancel <THING>.
== THING concept=thing
[una camera/un tavolo/un cuscino/una coperta] | [a room/a table/a pillow/a blanket]
== DAY concept=date
[oggi/domani] | [today/tomorrow]
"""
