"""Words and marks that show whether a sentence goes on. Words are in lower case, without their last stop."""

from mightnot.text.lexicon import word_set

LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"
SPACE = rf"[^\S{LINE_BREAKS}]"
BULLETS = "•‣◦▪▫■□●○◆►▶➢➤☐☑☒\uf0b7\uf0a7"
EMOJI = "\u2600-\u27bf\u2b50\u2b55\U0001f000-\U0001faff"
# What opens a list item. Without a space, "-5" is a number and "--" a dash.
ITEM_MARKER = (
    rf"(?:[{BULLETS}·✓✔✗✘✅❌→]|[-–—*+](?=\s|[^\W\d])|\[[ xX]?\]|o(?=\s)"
    r"|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})\)|\d{1,3}(?:\.\d{1,2})*\.(?!\d)|(?:[a-h]|[ivx]{1,4})\.(?=\s)|#\d{1,2}\b)"
)

# With a capital, these open a sentence far more often than a name.
STARTERS = word_set(
    """a after all also although an and another any are as at because before both but by can could denied denies did
    do does don't each even every for from had has have he her here his how however i if in is it its just many maybe
    more most my neither never no none not nothing now on once one only other our overall patient perhaps please pt
    reports she should since so some still such thank thanks that the their then there therefore these they this those
    though thus to unfortunately very was we were what when where which while who why with without would yes yet you
    your"""
)
# These do even without one.
SUBJECTS = word_set("he i it she the there they this we")
NEVER_LAST = word_set(
    """& a an and any at because but by every from if including into its my neither no nor of or our than the their to
    unless versus very vs whether whose without your"""
)
SELDOM_LAST = word_set(
    """about after against am are as be been before being believe between both can cannot could denied denies deny did
    do does during either for had has have he her his i in is may might must never not on said shall she should since
    some such that they think under until was we were when where which while who will with would"""
)
NEVER_FIRST = word_set("and are been by into nor of or than that were whether which whom whose")

TITLES = word_set(
    """adm attn brig capt cmdr col cpl dr drs fr ft gen gov hon lt maj messrs mlle mme mr mrs ms mt mx pres prof pvt
    rep rev sen sgt st ste supt"""
)
CONNECTIVES = word_set("cf e.g eg esp i.e ie incl excl p.s v viz vs")
# A number or letter after one of these is its label: "Fig. 2", "vitamin D".
LABELLED = word_set(
    """appendix art article bed ca ch chap chapter cl class day eq eqn eqs ex exhibit ext factor fig figs figure grade
    group hep hepatitis influenza level no nos nr op option p page para part phase plan pp ref refs room sec sect
    section size stage step suppl tab table tel type version vit vitamin vol vols week"""
)
# A name may follow these, so only a starter shows that the sentence has ended.
BEFORE_NAMES = word_set("al approx assn assoc bros co corp dept est govt inc jr ltd natl plc sr univ")
# Any capital shows it after these.
ABBREVIATIONS = word_set(
    """abd appt apr apt aug ave avg bilat blvd ca cc cm cont dec deg dx ed eds etc ex feb fl fri fx gal hr hrs ht hx
    jan jul jun kg km lb lbs lit mar max mcg med mg mi min mins misc ml mm mo mon mos neg nov oct oz ph pkg pos poss
    prn prob pt pts qt qty rd resp rx sep sept sp spp sq subsp sx tbsp temp thu thur thurs tsp tue tues tx var wk wks
    wt yr yrs"""
)
# What follows the dot in the name of a site or file.
SUFFIXES = word_set(
    """ai app asp aspx avi biz bmp co com cpp css csv de dll doc docx edu exe gif gov htm html info ini io jpeg jpg js
    json mov net org pdf php png ppt py rar tv txt uk wav xls xlsx xml zip"""
)

HEADER_WORDS = word_set(
    """abd abdomen additional address admission admitting age alcohol allergies and appearance assessment attending
    birth cardiac cardiovascular chest chief clinical code comments comparison complaint complications conclusion
    conclusions condition cons constitutional course current cv data date department diagnoses diagnosis diet
    differential discharge disposition dob drug drugs emergency exam examination ext extremities eyes family final
    findings follow-up gen general gi gu heart heent history home hospital hpi illness imaging impression indication
    indications instructions laboratory labs lungs medical medications meds methods musculoskeletal name neck neuro
    neurologic neurological objective of on operative past performed physical physician plan pmh postoperative
    preoperative present primary principal procedure procedures pros psych psychiatric reason recommendation
    recommendations resp respiratory results review ros secondary sex signs skin smoking social status studies
    subjective summary surgical systems technique tobacco verdict vital vitals"""
)
ANSWERS = word_set(
    """absent denied denies false n n/a neg negative never nil nkda no none normal pos positive present true unknown y
    yes"""
)
