import pytest

from readlevel.text.language import get_language
from readlevel.text.syllables import SyllableCounter

# A dot divides two syllables. The English words are ones that the dictionary lacks.
ENGLISH = """
blorfed snar.gle snar.gles glimped zib.bing cryp.to.cur.ren.cies web.i.nars un.fol.lowed
mi.cro.ser.vi.ces de.du.pli.cat.ed to.ken.ise to.ken.ised so.ci.o.lin.guis.tics grok.king
ré.su.mé touch.é well-.known h.t.t.p 1990s
"""
GERMAN = """
Ei.er Bau.er Feu.er Quel.le Qua.li.tät be.quem Fa.mi.li.en Li.ni.e Mu.se.um I.de.en I.dee
Na.ti.on The.a.ter Ra.di.o Ru.i.ne be.ach.ten be.en.den be.ein.flus.sen be.ur.tei.len ge.ehrt
ge.öff.net ge.impft Bee.re Beu.tel Gei.ge Knie Bie.ne Lie.be Diens.tag Pa.ti.ent I.ta.li.en
Fe.ri.en Stu.di.en Ba.by Sys.tem Bay.ern Yo.ga Zoo ko.o.pe.rie.ren Team Soft.ware on.line
Ca.fé Ni.veau Tour ak.tu.ell of.fi.zi.ell Schnee.eu.le schrei.en die.nen ver.dient Spie.le
ma.te.ri.ell Pa.pier a.ber O.fen Ü.bung Eu.ro.pa eu.ro.pä.isch Po.e.sie Cha.os schie.nen
"""


@pytest.fixture(scope="module")
def counters():
    return {code: SyllableCounter(get_language(code)) for code in ("en", "de")}


@pytest.mark.parametrize(
    ("lang", "divided"),
    [("en", word) for word in ENGLISH.split()] + [("de", word) for word in GERMAN.split()],
)
def test_syllables(counters, lang, divided):
    assert counters[lang].count(divided.replace(".", "").casefold()) == divided.count(".") + 1
