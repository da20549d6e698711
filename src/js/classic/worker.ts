import { serve } from "../channel/serve.js";
import { ClassicEngine } from "./engine.js";

serve(ClassicEngine);
