// Starts the parts of the page. Each of them finds its own elements in its view.html.
import { startAlbums } from "./albums/index.js";
import { startLab } from "./lab/index.js";
import { startLive } from "./live/index.js";
import { startPeople } from "./people/index.js";
import { startNotices } from "./ui/notices.js";
import { keepOffline } from "./ui/offline.js";
import { startViews } from "./ui/views.js";

startNotices();
startViews();
startLive();
startAlbums();
startLab();
// The offline copy waits for the models, so that it finds them in the browser's cache.
startPeople(keepOffline);
