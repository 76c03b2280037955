// Loaded on every page. Behaviour is asked for with data- attributes; see each module.
import "./charts.js";
import "./drop.js";
import "./forms.js";
import "./language.js";
import "./menus.js";
import "./regions.js";
import "./sorting.js";
import "./workbooks.js";
