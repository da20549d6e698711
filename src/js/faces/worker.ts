import { serve } from "../channel/serve.js";
import { FacesEngine } from "./engine.js";

serve(FacesEngine);
