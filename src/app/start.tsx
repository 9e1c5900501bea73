import { VERSION } from "../core/generated/version.js";
import { Icon, type IconName } from "./controls/icon.js";
import { chooseFiles } from "./project/transfer.js";
import { useStudio } from "./studio.js";

function Card(props: { icon: IconName; title: string; text: string; onClick: () => void }) {
  return (
    <button class="card" onClick={props.onClick}>
      <Icon name={props.icon} />
      <strong>{props.title}</strong>
      <span>{props.text}</span>
    </button>
  );
}

export function StartScreen() {
  const { take, openExample, show } = useStudio();
  return (
    <main class="start">
      <h2>Images of tissue from time-resolved light</h2>
      <p>
        Oxygen and lifetime maps from phase steps or decays, and tomography from time-of-flight
        curves.
      </p>
      <section class="drop-zone">
        <Icon name="drop" />
        <strong>Drop files or a folder anywhere</strong>
        <p>
          Stacks as TIFF, MATLAB, NumPy, HDF5, NIfTI or a folder of frames. Photon counters' files.
          Curves as text or SNIRF. Dark frames, references, probes, regions, setups, manifests and
          saved settings can come with them.
        </p>
        <div class="actions">
          <button class="primary" onClick={() => take(chooseFiles("files"))}>
            Choose files…
          </button>
          <button onClick={() => take(chooseFiles("folder"))}>Choose a folder…</button>
        </div>
      </section>
      <h3>Or try a simulated example</h3>
      <div class="cards">
        <Card
          icon="vessels"
          title="Retina"
          text="pO₂ in arteries and veins, with a reference"
          onClick={() => openExample("retina")}
        />
        <Card
          icon="course"
          title="Time series"
          text="A dip in oxygen, and the recovery"
          onClick={() => openExample("series")}
        />
        <Card
          icon="discs"
          title="Three inclusions"
          text="Reconstruct them from 16 fibres"
          onClick={() => openExample("discs")}
        />
        <Card
          icon="logo"
          title="Draw a phantom"
          text="Place inclusions, and watch the curves"
          onClick={() => show("phantom")}
        />
      </div>
      <footer>
        Your data stays on this machine. For research use; not a medical device. Version {VERSION}.{" "}
        <button class="link" popovertarget="licences">
          Licences
        </button>
      </footer>
    </main>
  );
}
